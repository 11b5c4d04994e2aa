// Decides when the earley engine should give an input up to the cyk engine.
//
// It compares counts of work and never reads a clock, so a busy machine chooses as an idle one does.
#pragma once

#include <cstdint>

#include "engines/cyk/cyk_engine.h"

namespace cyk {

class DensityWatch {
 public:
  DensityWatch(const BinaryForm& form, const CykEngine& cyk, const Input& input, const Budget& budget)
      : form_(form), cyk_(cyk), input_(input), lookahead_(input.cursor()), budget_(budget) {}

  // An earley::Impatience.
  bool operator()(Position tokens_taken, std::uint64_t work);

 private:
  double table_seconds() const;
  bool has_outlasted(double share_of_table);
  Position tokens_alike_ahead();

  const BinaryForm& form_;
  const CykEngine& cyk_;
  const Input& input_;
  Cursor lookahead_;
  const Budget& budget_;
  std::size_t tokens_seen_ = 0;  // by `lookahead_`
  bool seen_all_ = false;
  Position tokens_taken_ = 0;
  std::uint64_t work_ = 0;
  // The latest that is at least a token long.
  struct {
    Position tokens = 1;
    std::uint64_t first_work = 0;
  } stretch_;
  std::uint64_t next_look_ = 0;
  Position alike_until_ = 0;
};

}  // namespace cyk
