#include "engines/earley/handover.h"

#include <cmath>
#include <limits>

#include "engines/cyk/table_count.h"
#include "engines/earley/table_work.h"
#include "forest/count.h"

namespace cyk::earley {
namespace {

constexpr double kAnyWork = std::numeric_limits<double>::infinity();
// Setting up even the smallest table costs this, and a little for each symbol.
constexpr double kWorkOfEmptyTable = 200;
constexpr double kWorkPerSymbol = 0.125;
// The table of so short a stretch has a word to a row, and costs little more.
constexpr Position kShortStretch = 63;
constexpr std::size_t kFewestWaysOfDenseNode = 6;
constexpr double kWorkPerCubedWay = 4;

double work_of_table(const BinaryForm& form, Position length) {
  return kWorkOfEmptyTable + (length > kShortStretch ? table_work(form, length) : 0) +
         kWorkPerSymbol * static_cast<double>(form.symbol_count());
}

}  // namespace

Handover::Handover(Automaton& automaton, Derivations& derivations, Budget& budget)
    : automaton_(automaton),
      derivations_(derivations),
      form_(automaton.stepper().grammar().form()),
      budget_(budget),
      tables_(form_, automaton.stepper().grammar().alphabet()) {}

bool Handover::is_dense(Position end, Completion node, std::size_t ways) {
  if (ways < kFewestWaysOfDenseNode) return false;
  const double work = kWorkPerCubedWay * std::pow(static_cast<double>(ways), 3);
  Position reach = 0;
  while (reach < end && work_of_table(form_, 2 * reach + 1) < work) reach = 2 * reach + 1;
  return latest_start(end, end - std::min(reach, end), {&node, 1}).has_value();
}

// The last position from `floor` on that has a candidate's context.
std::optional<Position> Handover::latest_start(Position end, Position floor, std::span<const Completion> candidates) {
  for (Position start = end; start-- > floor;) {
    if (std::ranges::binary_search(candidates, derivations_.completion_of({candidates.front().symbol, start, end}))) {
      return start;
    }
  }
  return std::nullopt;
}

const Phrase& Handover::shortest_phrase(Position end, std::span<const Completion> candidates) {
  phrase_.codes.clear();
  if (const std::optional<Position> start = latest_start(end, end - std::min(end, kShortStretch), candidates)) {
    phrase_.codes += static_cast<char32_t>(candidates.front().symbol.value);
    for (Position i = *start; i < end; ++i) phrase_.codes += static_cast<char32_t>(letter_at(i).value);
  }
  return phrase_;
}

// The longer nodes may have a far larger forest, so it looks back no further than it must.
Position Handover::take_shortest(Position end, std::span<const Completion> candidates) {
  node_ = {candidates.front().symbol, end, end};
  for (std::uint64_t reach = end - *latest_start(end, 0, candidates);; reach *= 4) {
    const auto length = static_cast<Position>(std::min<std::uint64_t>(reach, end));
    table_.reset();
    bool searched = search_path(end - length, candidates, work_of_table(form_, length));
    searched = searched || search_table(end - length, candidates);
    if (!searched) search_path(end - length, candidates, kAnyWork);
    if (node_.start < end) return node_.start;
  }
}

// These two say whether they came to an end. If they found a node, they have set its start.
bool Handover::search_path(Position floor, std::span<const Completion> candidates, double most_work) {
  const std::optional<ShortestNode> shortest = derivations_.explore_from(floor, node_.end, candidates, most_work);
  if (!shortest) return false;
  node_.start = shortest->start;
  has_longer_ = shortest->has_longer;
  subforest_.emplace(form_, derivations_, node_);
  return true;
}

bool Handover::search_table(Position floor, std::span<const Completion> candidates) {
  if (tables_.table_bytes(node_.end - floor) > budget_.available()) return false;
  fill_table(floor);
  for (auto start = latest_start(node_.end, floor, candidates); start;
       start = latest_start(*start, floor, candidates)) {
    if (!table_->derives(node_.symbol, *start - floor, node_.end - floor)) continue;
    node_.start = *start;
    if (*start > floor) fill_table(*start);
    break;
  }
  return true;
}

void Handover::fill_table(Position start) {
  std::vector<Letter> letters;
  letters.reserve(node_.end - start);
  for (Position position = start; position < node_.end; ++position) letters.push_back(letter_at(position));
  table_.reset();
  stretch_.emplace(automaton_.stepper().grammar().alphabet(), Source(), std::vector<Extent>(), std::move(letters));
  table_ = tables_.chart(*stretch_, budget_);
  table_->set_start(node_.symbol);
}

Count Handover::count() const {
  return table_ ? count_table_trees(*table_, budget_) : count_trees(*subforest_, budget_);
}

bool Handover::has_longer(std::span<const Completion> candidates) {
  if (table_) search_path(node_.start, candidates, kAnyWork);
  return has_longer_;
}

}  // namespace cyk::earley
