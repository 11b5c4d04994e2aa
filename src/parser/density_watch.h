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
  // The answer would cost the cyk engine as much as filling `tables` of them.
  DensityWatch(const BinaryForm& form, const CykEngine& cyk, const Input& input, const Budget& budget, double tables)
      : tables_(tables), form_(form), cyk_(cyk), input_(input), lookahead_(input.cursor()), budget_(budget) {}

  // An earley::Impatience. It also gives up where no table fits, if earley is hopeless too.
  bool operator()(Position tokens_taken, std::uint64_t work);

 private:
  double table_work() const;
  double present_work_per_token();
  bool has_outlasted(double share_of_table);
  Position tokens_alike_ahead();
  Position length_of_slowing_stretch();
  bool is_hopeless();

  double tables_;
  const BinaryForm& form_;
  const CykEngine& cyk_;
  const Input& input_;
  Cursor lookahead_;
  const Budget& budget_;
  std::size_t tokens_seen_ = 0;  // by `lookahead_`
  bool seen_all_ = false;
  Position tokens_taken_ = 0;
  std::uint64_t work_ = 0;
  // Two earlier moments, of which the older is an eighth to a quarter of the work ago. The present rate is since then.
  struct Moment {
    Position tokens = 0;
    std::uint64_t work = 0;
  };
  Moment older_;
  Moment newer_;
  // The tokens taken by the end of each of the last laps, which are equal in work.
  std::array<Position, 5> lap_ends_{};
  std::uint64_t lap_first_work_ = 0;
  std::uint64_t next_look_ = 0;
  Position alike_until_ = 0;
};

}  // namespace cyk
