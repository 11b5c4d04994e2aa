#include "questions/search/progress.h"

#include <fmt/format.h>

#include "base/text.h"
#include "questions/language/language.h"

namespace cyk::questions {

Progress::Progress(const SearchBounds& bounds, Effort& effort)
    : bounds_(bounds),
      effort_(effort),
      length_bound_(std::min(bounds.max_length.value_or(kMaxSentenceLength), kMaxSentenceLength) + 1) {}

void Progress::found_witness(Word word) {
  length_bound_ = word.size();
  witness_ = std::move(word);
}

void Progress::try_proof(std::uint64_t steps, Proof proof, const std::function<bool()>& holds) {
  if (is_settled()) return;
  effort_.attempt(steps, [&] {
    if (holds()) proved(std::move(proof));
  });
}

void Progress::log(std::string_view method) const {
  effort_.budget().log(fmt::format("{}: no witness is shorter than {}, after {} million steps", method, next_length_,
                                   effort_.spent() / 1'000'000));
}

void Progress::go_on_to_max_length(const std::function<bool(std::uint64_t steps)>& advance) {
  std::uint64_t left = bounds_.most_steps;
  for (std::uint64_t steps = bounds_.steps; bounds_.max_length && is_open() && !has_witness() && left > 0; steps *= 2) {
    steps = std::min(steps, left);
    left -= steps;
    if (!advance(steps)) return;
  }
}

Finding Progress::conclude(std::optional<Witness> witness) const {
  Finding finding{.witness = std::move(witness), .proof = proof_, .random_tests = random_tests_};
  if (proof_) {
    finding.checked_length = bounds_.max_length;
  } else if (next_length_ > 0) {
    finding.checked_length = next_length_ - 1;
  }
  if (finding.witness) finding.witness->is_shortest = !is_open();
  if (long_witness_ && !is_settled()) {
    finding.notes.push_back(fmt::format("there is a longer witness, of {}",
                                        *long_witness_ > kMaxSentenceLength
                                            ? "over " + plural(kMaxSentenceLength, "token")
                                            : plural(static_cast<std::size_t>(*long_witness_), "token")));
  }
  if (is_settled() || !is_open()) return finding;
  finding.limit = effort_.limit_hit();
  if (!finding.limit && bounds_.max_length) {
    finding.limit.emplace(Fault::limit,
                          fmt::format("checking every sentence up to length {} is more work than one file "
                                      "among many may take; allow it a time with --timeout",
                                      *bounds_.max_length));
  }
  return finding;
}

Limits without_timeout(const Budget& budget) {
  Limits limits = budget.limits();
  limits.timeout = 0;
  return limits;
}

void refuse_witness(const std::string& text) {
  throw Error(Fault::usage,
              fmt::format("the parser does not confirm the witness {}; this is a defect of cyk, so please "
                          "report it with the grammar",
                          quote(text)));
}

}  // namespace cyk::questions
