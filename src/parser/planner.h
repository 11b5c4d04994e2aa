// Picks the engine for each input, and says why.
#pragma once

#include <memory>

#include "base/lazy.h"
#include "engines/cyk/cyk_engine.h"
#include "parser/parser.h"

namespace cyk {

// Immutable and thread-safe. An engine is prepared when it is first chosen.
class Planner {
 public:
  Planner(const BinaryForm& form, const Alphabet& alphabet, Engine engine);

  // As in Parser.
  Verdict check(const Input& input, Budget& budget) const;
  std::unique_ptr<Chart> chart(const Input& input, Budget& budget) const;
  std::unique_ptr<TableChart> table(const Input& input, Budget& budget) const;
  Counted count(const Input& input, Budget& budget) const;

 private:
  const BinaryForm& form_;
  const Alphabet& alphabet_;
  Engine engine_;
  CykEngine cyk_;
};

}  // namespace cyk
