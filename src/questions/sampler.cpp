#include "questions/sampler.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/weight_sums.h"
#include "base/text.h"

namespace cyk::questions {
namespace {

constexpr std::size_t kMostRoundsOnCycle = 100'000;
constexpr double kSettledShare = 1 - 1e-12;
// Menus are made again once they hold this many choices in all.
constexpr std::size_t kChoicesKept = std::size_t{1} << 22;

}  // namespace

Sampler::Sampler(SolidForm& form, bool by_weight, Effort& effort)
    : form_(form),
      binary_(form.language().form()),
      by_weight_(by_weight),
      effort_(effort),
      memory_(effort.budget(), 0, "counting the derivations"),
      sums_(binary_.symbol_count()),
      menus_(binary_.symbol_count()) {
  for (const BinaryRuleId id : binary_.rules()) {
    const RuleId source = binary_.rule(id).source;
    weights_.add(Magnitude(by_weight && source.valid() ? binary_.grammar().rule(source).weight : 1));
  }
  sum_empty_words();
}

void Sampler::set_sum(SymbolId symbol, std::size_t length, Magnitude value) {
  std::vector<Magnitude>& sums = sums_[symbol];
  if (sums.size() <= length) {
    table_bytes_ += 2 * (sizeof(Magnitude) + sizeof(Menu)) * (length + 1 - sums.size());
    memory_.resize(table_bytes_ + choices_.capacity() * sizeof(Choice));
    sums.resize(length + 1);
    menus_[symbol].resize(length + 1);
  }
  sums[length] = value;
}

// Without weights, the endless derivations of an empty word on a cycle count as one.
void Sampler::sum_empty_words() {
  const auto of_child = [&](SymbolId child) { return child.valid() ? sum(child, 0) : Magnitude(1); };
  const auto sum_rules = [&](SymbolId symbol) {
    Magnitude total;
    for (const BinaryRuleId id : binary_.rules_of(symbol)) {
      total += of_child(binary_.rule(id).left) * of_child(binary_.rule(id).right);
    }
    return total;
  };
  if (by_weight_) {
    const auto weights = empty_word_weights(binary_.grammar(), effort_.budget());
    for (const SymbolId symbol : binary_.symbols()) {
      if (!binary_.is_nullable(symbol)) continue;
      set_sum(symbol, 0, binary_.is_prefix(symbol) ? sum_rules(symbol) : Magnitude(weights[symbol]));
    }
    return;
  }
  for (const SymbolId symbol : binary_.unit_components().members.values()) {
    if (binary_.is_nullable(symbol))
      set_sum(symbol, 0, binary_.on_unit_cycle(symbol) ? Magnitude(1) : sum_rules(symbol));
  }
}

// Calls `visit` with the children of each choice and the sum of its derivations, which may be 0.
template <class Visit>
void Sampler::for_each_choice(SymbolId symbol, std::size_t length, Visit visit) const {
  const auto whole = static_cast<std::uint32_t>(length);
  const auto visit_unit_step = [&](SymbolId child, Magnitude beside) {
    if (beside.is_zero()) return;
    // No choice is uniform over endless derivations, so each step round a cycle is discounted until they have a sum.
    if (!by_weight_ && form_.part_of(child) == form_.part_of(symbol)) {
      beside = Magnitude(0.5 / static_cast<double>(binary_.unit_children(symbol).size()));
    }
    visit(Goal{child, whole}, Goal{}, beside * sum(child, length));
  };
  for (const BinaryRuleId id : binary_.rules_of(symbol)) {
    const BinaryRule& rule = binary_.rule(id);
    effort_.spend(10);
    if (rule.is_unit()) visit_unit_step(rule.left, weights_[id]);
    if (!rule.is_pair()) continue;
    visit_unit_step(rule.left, weights_[id] * sum(rule.right, 0));
    visit_unit_step(rule.right, weights_[id] * sum(rule.left, 0));
    form_.for_each_split({form_.part_of(rule.left), form_.part_of(rule.right)}, length, [&](std::uint32_t split) {
      visit(Goal{rule.left, split}, Goal{rule.right, whole - split},
            weights_[id] * sum(rule.left, split) * sum(rule.right, whole - split));
    });
  }
}

void Sampler::reach(std::size_t length) {
  form_.reach(length);
  for (; reached_ < length; ++reached_) {
    effort_.budget().progress(static_cast<double>(reached_), static_cast<double>(length));
    for (const Part part : form_.parts_with(reached_ + 1)) sum_part(part, reached_ + 1);
  }
}

void Sampler::sum_part(Part part, std::size_t length) {
  const std::span<const SymbolId> members = binary_.unit_components().members[part];
  for (std::size_t round = 0; round < kMostRoundsOnCycle; ++round) {
    bool settled = true;
    for (const SymbolId symbol : members) {
      Magnitude total(binary_.is_terminal(symbol) ? 1 : 0);
      for_each_choice(symbol, length, [&](Goal, Goal, Magnitude derivations) { total += derivations; });
      settled = settled && (total.is_zero() || sum(symbol, length).share_of(total) >= kSettledShare);
      set_sum(symbol, length, total);
    }
    if (settled || !binary_.unit_components().cyclic[part]) return;
  }
  throw Error(Fault::grammar,
              fmt::format("the weights of a cycle through {} have no finite sum; --uniform ignores them",
                          quote(binary_.grammar().name(std::ranges::min(members)))));
}

Sampler::Menu Sampler::make_menu(Goal goal) {
  if (choices_.size() > kChoicesKept) {
    choices_.clear();
    for (std::vector<Menu>& of_symbol : menus_) std::ranges::fill(of_symbol, Menu());
  }
  const std::size_t first = choices_.size();
  const Magnitude total = sum(goal.symbol, goal.length);
  double bound = 0;
  for_each_choice(goal.symbol, goal.length, [&](Goal left, Goal right, Magnitude derivations) {
    const double next = derivations.is_zero() ? bound : bound + derivations.share_of(total);
    if (next > bound) choices_.push_back({bound = next, left, right});
  });
  choices_.back().bound = 1;
  memory_.resize(table_bytes_ + choices_.capacity() * sizeof(Choice));
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(choices_.size() - first)};
}

Sampler::Menu Sampler::menu(Goal goal) {
  if (const Menu known = menus_[goal.symbol][goal.length]; known.size != 0) return known;
  return menus_[goal.symbol][goal.length] = make_menu(goal);
}

void Sampler::draw(std::size_t length, Dice& dice, Terminals& sentence) {
  sentence.clear();
  if (length == 0) return;
  for (Goal goal{binary_.start(), static_cast<std::uint32_t>(length)};;) {
    while (!binary_.is_terminal(goal.symbol)) {
      effort_.spend(15);
      const Menu options = menu(goal);
      const Choice* choice = &choices_[options.first];
      if (options.size > 1) {
        const double drawn = dice.fraction();
        choice = std::partition_point(choice, choice + options.size - 1,
                                      [&](const Choice& option) { return option.bound <= drawn; });
      }
      if (choice->right.length != 0) goals_.push_back(choice->right);
      goal = choice->left;
    }
    sentence.push_back(goal.symbol);
    if (goals_.empty()) return;
    goal = goals_.back();
    goals_.pop_back();
  }
}

}  // namespace cyk::questions
