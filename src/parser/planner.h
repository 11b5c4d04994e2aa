// Picks the engine for each input, and says why.
#pragma once

#include <functional>
#include <memory>

#include "base/lazy.h"
#include "engines/cyk/cyk_engine.h"
#include "engines/matches.h"
#include "parser/parser.h"

namespace cyk {

class EarleyEngine;
class TextbookEngine;

// Immutable and thread-safe. An engine is prepared when it is first chosen.
class Planner {
 public:
  Planner(const BinaryForm& form, const Alphabet& alphabet, Engine engine);

  // `vouches` may know a quick proof that the input is a sentence. It is asked at most once, if the input proves
  // costly.
  Verdict check(const Input& input, Budget& budget, const std::function<bool()>& vouches = {}) const;
  // As in Parser.
  std::unique_ptr<Chart> chart(const Input& input, Budget& budget) const;
  std::unique_ptr<TableChart> table(const Input& input, Budget& budget) const;
  Counted count(const Input& input, Budget& budget) const;
  // The stretches of the input that are sentences.
  void find(const Input& input, Matches which, Budget& budget, const MatchVisitor& visit) const;

 private:
  // What `run` gives with the earley engine; nothing if the input is one for a table. `tables` is as in
  // DensityWatch.
  template <class Run>
  auto try_earley(const Input& input, Budget& budget, Run run, double tables = 1) const;
  void require_table_instead(const Error& error, const Input& input, Budget& budget) const;
  std::unique_ptr<Chart> earley_chart(const Input& input, Budget& budget) const;
  bool is_too_short_for_earley(const Input& input, Budget& budget) const;
  std::unique_ptr<TableChart> fill_table(const Input& input, Budget& budget) const;

  const BinaryForm& form_;
  const Alphabet& alphabet_;
  Engine engine_;
  CykEngine cyk_;
  Lazy<EarleyEngine> earley_;
  Lazy<TextbookEngine> textbook_;
};

}  // namespace cyk
