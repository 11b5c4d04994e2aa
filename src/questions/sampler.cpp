#include "questions/sampler.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/weight_sums.h"
#include "base/text.h"

namespace cyk::questions {
namespace {

constexpr std::size_t kMostRoundsOnCycle = 100'000;
constexpr double kSettledShare = 1 - 1e-12;
// The choices of a symbol over up to this many tokens are kept in a menu.
constexpr std::size_t kLongestGoalWithMenu = 256;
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
    table_bytes_ += 2 * sizeof(Magnitude) * (length + 1 - sums.size());
    memory_.resize(table_bytes_ + choices_.capacity() * sizeof(Choice));
    sums.resize(length + 1);
    menus_[symbol].resize(std::min(length, kLongestGoalWithMenu) + 1);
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

// Calls `visit` with the child of each unit step and the sum of its derivations, which may be 0.
template <class Visit>
void Sampler::for_each_unit_step(Goal goal, Visit visit) const {
  const auto step = [&](SymbolId child, Magnitude beside) {
    if (beside.is_zero()) return;
    // No choice is uniform over endless derivations, so each step round a cycle is discounted until they have a sum.
    if (!by_weight_ && form_.part_of(child) == form_.part_of(goal.symbol)) {
      beside = Magnitude(0.5 / static_cast<double>(binary_.unit_children(goal.symbol).size()));
    }
    visit(Goal{child, goal.length}, beside * sum(child, goal.length));
  };
  effort_.spend(10 * binary_.rules_of(goal.symbol).size());
  for (const BinaryRuleId id : binary_.rules_of(goal.symbol)) {
    const BinaryRule& rule = binary_.rule(id);
    if (rule.is_unit()) step(rule.left, weights_[id]);
    if (!rule.is_pair()) continue;
    step(rule.left, weights_[id] * sum(rule.right, 0));
    step(rule.right, weights_[id] * sum(rule.left, 0));
  }
}

// Those at which both children have a sum in the table, though it may be 0.
std::span<const std::uint32_t> Sampler::splits(const BinaryRule& rule, std::size_t length) const {
  if (!rule.is_pair()) return {};
  std::span<const std::uint32_t> range =
      form_.split_range({form_.part_of(rule.left), form_.part_of(rule.right)}, length);
  while (!range.empty() && length - range.front() >= sums_[rule.right].size()) range = range.subspan(1);
  return range;
}

Magnitude Sampler::sum_choices(SymbolId symbol, std::size_t length) const {
  Magnitude total(binary_.is_terminal(symbol) ? 1 : 0);
  for_each_unit_step({symbol, static_cast<std::uint32_t>(length)}, [&](Goal, Magnitude more) { total += more; });
  for (const BinaryRuleId id : binary_.rules_of(symbol)) {
    const BinaryRule& rule = binary_.rule(id);
    const std::span<const std::uint32_t> range = splits(rule, length);
    if (range.empty()) continue;
    effort_.spend(range.size());
    total += weights_[id] * Magnitude::convolve(sums_[rule.left].data(), sums_[rule.right].data(), length, range);
  }
  return total;
}

// Calls `visit` with each choice that has a chance, until it returns false. Splits come from both ends inwards, since
// that is where the likely ones are.
template <class Visit>
void Sampler::for_each_choice(Goal goal, Visit visit) {
  const Magnitude total = sum(goal.symbol, goal.length);
  double bound = 0;
  bool goes_on = true;
  const auto offer = [&](Goal left, Goal right, Magnitude derivations) {
    const double next = bound + derivations.share_of(total);
    if (goes_on && next > bound) goes_on = visit(Choice{bound = next, left, right});
  };
  for_each_unit_step(goal, [&](Goal child, Magnitude derivations) { offer(child, {}, derivations); });
  open_rules_.clear();
  for (const BinaryRuleId id : binary_.rules_of(goal.symbol)) {
    if (const auto range = splits(binary_.rule(id), goal.length); !range.empty()) open_rules_.emplace_back(id, range);
  }
  for (bool from_left = true; goes_on && !open_rules_.empty(); from_left = !from_left) {
    effort_.spend(10 * open_rules_.size());
    for (auto& [id, range] : open_rules_) {
      const Goal left{binary_.rule(id).left, from_left ? range.front() : range.back()};
      const Goal right{binary_.rule(id).right, goal.length - left.length};
      range = range.subspan(from_left ? 1 : 0, range.size() - 1);
      offer(left, right, weights_[id] * sum(left.symbol, left.length) * sum(right.symbol, right.length));
    }
    std::erase_if(open_rules_, [](const auto& open) { return open.second.empty(); });
  }
}

void Sampler::require_affordable(std::size_t length) const {
  const auto tokens = static_cast<double>(length);
  double products = 0;
  for (const Part part : form_.parts()) {
    for (const SolidForm::Pair pair : form_.pairs(part)) {
      const auto most_splits = static_cast<double>(std::min(form_.longest(pair.left), form_.longest(pair.right)));
      products += std::min(tokens, static_cast<double>(form_.longest(part))) * std::min(tokens / 2, most_splits);
    }
  }
  if (products <= kMaxSamplingProducts) return;
  throw Error(Fault::limit, fmt::format("counting this grammar's derivations of {} would take too long; ask for "
                                        "shorter sentences",
                                        plural(length, "token")));
}

void Sampler::reach(std::size_t length) {
  require_affordable(length);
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
      const Magnitude total = sum_choices(symbol, length);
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
  for_each_choice(goal, [&](const Choice& choice) {
    choices_.push_back(choice);
    return true;
  });
  memory_.resize(table_bytes_ + choices_.capacity() * sizeof(Choice));
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(choices_.size() - first)};
}

// In both ways of choosing, the last choice takes up what rounding leaves over.
Sampler::Choice Sampler::choose_from_menu(Goal goal, Dice& dice) {
  Menu& menu = menus_[goal.symbol][goal.length];
  if (menu.size == 0) menu = make_menu(goal);
  const Choice* const first = &choices_[menu.first];
  if (menu.size == 1) return *first;
  const double drawn = dice.fraction();
  return *std::partition_point(first, first + menu.size - 1,
                               [&](const Choice& choice) { return choice.bound <= drawn; });
}

Sampler::Choice Sampler::choose_by_scan(Goal goal, Dice& dice) {
  const double drawn = dice.fraction();
  Choice chosen{};
  for_each_choice(goal, [&](const Choice& choice) {
    chosen = choice;
    return choice.bound <= drawn;
  });
  return chosen;
}

void Sampler::draw(std::size_t length, Dice& dice, Terminals& sentence) {
  sentence.clear();
  if (length == 0) return;
  for (Goal goal{binary_.start(), static_cast<std::uint32_t>(length)};;) {
    while (!binary_.is_terminal(goal.symbol)) {
      effort_.spend(15);
      const Choice choice =
          goal.length <= kLongestGoalWithMenu ? choose_from_menu(goal, dice) : choose_by_scan(goal, dice);
      if (choice.right.length != 0) goals_.push_back(choice.right);
      goal = choice.left;
    }
    sentence.push_back(goal.symbol);
    if (goals_.empty()) return;
    goal = goals_.back();
    goals_.pop_back();
  }
}

}  // namespace cyk::questions
