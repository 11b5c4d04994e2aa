#include "engines/weighted/row_layout.h"

#include <array>

namespace cyk {
namespace {

// Adds to each vertex's set the sets of all the vertices that it reaches.
template <class Set>
void gather_reachable(IndexVector<Slot, Set>& sets, const Groups<Slot, Slot>::Pairs& edges) {
  const Groups<Slot, Slot> successors(sets.size(), edges);
  const Components<Slot> components = find_components(successors);
  for (const ComponentId component : components.ids()) {
    Set all;
    for (const Slot member : components.members[component]) {
      all.add(sets[member]);
      for (const Slot successor : successors[member]) all.add(sets[successor]);
    }
    for (const Slot member : components.members[component]) sets[member] = all;
  }
}

template <std::size_t kBits>
struct SmallSet {
  std::array<std::uint64_t, words_for_bits(kBits)> words{};

  void insert(std::size_t bit) { words[bit / 64] |= std::uint64_t{1} << (bit % 64); }
  void add(const SmallSet& other) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] |= other.words[i];
  }
};

}  // namespace

Direction quicker_direction(const BinaryForm& form) {
  IndexVector<SymbolId, char> left(form.symbol_count());
  IndexVector<SymbolId, char> right(form.symbol_count());
  for (const BinaryRuleId id : form.rules()) {
    if (const BinaryRule& rule = form.rule(id); rule.is_pair()) left[rule.left] = right[rule.right] = 1;
  }
  return std::ranges::count(left, 1) < std::ranges::count(right, 1) ? Direction::backward : Direction::forward;
}

RowLayout::RowLayout(const BinaryForm& form, const Alphabet& alphabet, Direction direction)
    : form_(form), alphabet_(alphabet), backward_(direction == Direction::backward), slots_(form.symbol_count()) {
  Groups<SymbolId, UnitStep>::Pairs steps;
  steps.reserve(form.rule_count());
  for (const BinaryRuleId id : form.rules()) {
    for_each_unit_step(form, id, [&](const UnitStep& step) { steps.emplace_back(step.child, step); });
  }
  unit_steps_ = {form.symbol_count(), steps};
  number_slots();
  index_rules();
  number_leads();
  find_lookahead();
}

// The heads of unit steps come first, so that the rows of their closure are dense.
void RowLayout::number_slots() {
  enum Kind : std::uint8_t { no_rows, rows_only, in_cells, unit_head };
  IndexVector<SymbolId, Kind> kinds(form_.symbol_count(), no_rows);
  const auto raise = [&](SymbolId symbol, Kind kind) { kinds[symbol] = std::max(kinds[symbol], kind); };
  for (const SymbolId symbol : form_.symbols()) {
    const bool terminal = form_.is_terminal(symbol);
    if (!terminal) raise(symbol, unit_steps_[symbol].empty() ? rows_only : in_cells);
    for (const UnitStep& step : unit_steps_[symbol]) raise(form_.rule(step.rule).head, terminal ? in_cells : unit_head);
    for (const BinaryRuleId id : form_.rules_of(symbol)) {
      const BinaryRule& rule = form_.rule(id);
      if (!rule.is_pair()) continue;
      const auto [left, right] = backward_ ? std::pair(rule.right, rule.left) : std::pair(rule.left, rule.right);
      raise(right, in_cells);
      if (form_.is_terminal(left)) raise(left, in_cells);
    }
  }
  for (const Kind kind : {unit_head, in_cells, rows_only}) {
    unit_head_count_ = std::exchange(cell_slot_count_, slot_count());
    for (const SymbolId symbol : form_.symbols()) {
      if (kinds[symbol] == kind) slots_[symbol] = symbols_.add(symbol);
    }
  }
}

void RowLayout::index_rules() {
  Groups<Slot, UnitStep>::Pairs steps;
  pair_rules_.reserve(form_.rule_count());
  for (const SymbolId head : form_.symbols()) {
    first_pair_rule_.push_back(static_cast<std::uint32_t>(pair_rules_.size()));
    for (const BinaryRuleId id : form_.rules_of(head)) {
      const BinaryRule& rule = form_.rule(id);
      if (!rule.is_pair()) continue;
      pair_rules_.push_back({slots_[head], slots_[rule.left], slots_[rule.right], id});
      if (backward_) std::swap(pair_rules_.back().left, pair_rules_.back().right);
    }
    if (form_.is_terminal(head)) continue;
    for (const UnitStep& step : unit_steps_[head]) steps.emplace_back(this->head(step), step);
  }
  first_pair_rule_.push_back(static_cast<std::uint32_t>(pair_rules_.size()));
  inner_steps_ = {slot_count(), steps};
  const std::span<const PairRule> rules = pair_rules_;
  const std::size_t users = first_pair_rule_[form_.grammar().symbol_count()];
  Groups<Slot, Slot>::Pairs right_children;
  IndexVector<Slot, Slot> last_head(cell_slot_count_);
  for (const PairRule& rule : rules) {
    if (std::exchange(last_head[rule.right], rule.head) != rule.head)
      right_children.emplace_back(rule.head, rule.right);
  }
  right_children_ = {slot_count(), right_children};
  pair_index_ = {rules.first(users), rules.subspan(users), slot_count(), cell_slot_count_};
}

void RowLayout::number_leads() {
  leads_.resize(slot_count());
  std::uint32_t count = 0;
  for (const Letter letter : alphabet_.known_letters()) {
    for_each_entry(letter, [&](Slot slot, const UnitStep*) {
      if (leads_[slot] == 0) leads_[slot] = 1 + count++ % (kMostLeads - 1);
    });
  }
  before_lead_.assign(std::min(count + 1, kMostLeads), Bits(slot_count()));
  from_lead_.assign(before_lead_.size(), Bits(cell_slot_count_));
}

// FIRST and FOLLOW, over leads.
void RowLayout::find_lookahead() {
  Groups<Slot, Slot>::Pairs first_edges;
  Groups<Slot, Slot>::Pairs follow_edges;
  // Rules come head by head, so this is enough to drop repeated edges.
  IndexVector<Slot, Slot> last_head_above_left(slot_count());
  IndexVector<Slot, Slot> last_head_above_right(slot_count());
  for (const Slot head : symbols_.ids()) {
    const auto link = [&](Slot leftmost, Slot rightmost) {
      if (std::exchange(last_head_above_left[leftmost], head) != head) first_edges.emplace_back(head, leftmost);
      if (std::exchange(last_head_above_right[rightmost], head) != head) follow_edges.emplace_back(rightmost, head);
    };
    for (const PairRule& rule : pair_rules_of(symbols_[head])) link(rule.left, rule.right);
    for (const UnitStep& step : inner_steps_[head]) link(slots_[step.child], slots_[step.child]);
  }

  IndexVector<Slot, SmallSet<kMostLeads>> first(slot_count());
  for (const Slot slot : symbols_.ids()) {
    if (leads_[slot] != 0) first[slot].insert(leads_[slot]);
  }
  gather_reachable(first, first_edges);

  IndexVector<Slot, SmallSet<kMostLeads>> follow(slot_count());
  follow[slots_[form_.start()]].insert(0);
  for (const PairRule& rule : pair_rules_) follow[rule.left].add(first[rule.right]);
  for (const Slot right : IndexRange<Slot>{0, cell_slot_count_}) {
    if (pair_index_[right].head_count + pair_index_[right].prefix_count == 0) continue;
    for_each_bit(first[right].words, [&](std::size_t lead) { from_lead_[lead].insert(right.value); });
  }
  gather_reachable(follow, follow_edges);
  for (const Slot slot : symbols_.ids()) {
    for_each_bit(follow[slot].words, [&](std::size_t lead) { before_lead_[lead].insert(slot.value); });
  }
}

void RowLayout::allow(Letter letter, Allowed sets) const {
  const auto add = [](const Bits& bits, std::uint64_t* words) {
    std::transform(bits.words().begin(), bits.words().end(), words, words, std::bit_or());
  };
  if (!letter.valid()) {
    add(before_lead_.front(), sets.before);
    return;
  }
  for_each_entry(letter, [&](Slot slot, const UnitStep*) {
    add(before_lead_[leads_[slot]], sets.before);
    add(from_lead_[leads_[slot]], sets.from);
  });
}

}  // namespace cyk
