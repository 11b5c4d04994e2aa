// Decides when the earley engine should give an input up to the cyk engine.
//
// It compares counts of work and never reads a clock, so a busy machine chooses as an idle one does.
#pragma once

#include <array>
#include <cstdint>

#include "engines/cyk/cyk_engine.h"

namespace cyk {

class DensityWatch {
 public:
  DensityWatch(const BinaryForm& form, const CykEngine& cyk, const Input& input, const Budget& budget)
      : form_(form), cyk_(cyk), input_(input), lookahead_(input.cursor()), budget_(budget) {}

  // An earley::Impatience. It throws if the input is too dense for earley and too long for a table.
  bool operator()(Position tokens_taken, std::uint64_t work);

 private:
  double table_seconds() const;
  bool has_outlasted(double share_of_table);
  Position tokens_alike_ahead(Position recent_tokens);
  Position length_of_slowing_stretch();
  void refuse_if_hopeless();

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
  // The tokens taken by the end of each of the last laps, which are equal in work.
  std::array<Position, 5> lap_ends_{};
  std::uint64_t lap_first_work_ = 0;
  std::uint64_t next_look_ = 0;
  Position alike_until_ = 0;
};

}  // namespace cyk
