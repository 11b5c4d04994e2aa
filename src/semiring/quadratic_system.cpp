#include "semiring/quadratic_system.h"

#include <type_traits>

#include "semiring/linear_system.h"
#include "semiring/range_watch.h"

namespace cyk {
namespace {

// Rounded weights can put a system on either side of the edge of divergence. A residual this small is their doing.
constexpr double kNegligibleResidual = 4e-15;
// How far from a solution Newton's method may stop, on that edge.
constexpr double kCriticalError = 1e-6;

template <class Semiring>
class Newton {
 public:
  Newton(std::size_t size, std::span<const Monomial> monomials, Budget& budget)
      : budget_(budget), values_(size, Semiring::kZero), local_(size) {
    typename Groups<Unknown, Term>::Pairs by_head;
    Groups<Unknown, Unknown>::Pairs edges;
    for (const Monomial& monomial : monomials) {
      if (monomial.log_weight == kLogZero) continue;
      by_head.push_back({monomial.head, {monomial.left, monomial.right, Semiring::from_log(monomial.log_weight)}});
      for (const Unknown factor : {monomial.left, monomial.right}) {
        if (factor.valid()) edges.emplace_back(monomial.head, factor);
      }
    }
    monomials_ = {size, by_head};
    components_ = find_components(Groups<Unknown, Unknown>(size, edges));
  }

  std::vector<double> solve() && {
    for (const ComponentId component : components_.ids()) {
      const std::span<const Unknown> members = components_.members[component];
      if (components_.cyclic[component]) {
        solve_component(members);
      } else {
        values_[members.front()] = evaluate(members.front());
      }
    }
    for (double& value : values_) value = Semiring::to_log(value);
    return std::move(values_);
  }

 private:
  using System = LinearSystem<Semiring, Unknown>;
  using Values = IndexVector<Unknown, double>;
  struct Term {
    Unknown left;
    Unknown right;
    double weight;
  };

  double factor(Unknown unknown) const { return unknown.valid() ? values_[unknown] : Semiring::kOne; }
  bool inside(Unknown factor, Unknown head) const {
    return factor.valid() && components_.of[factor] == components_.of[head];
  }

  double evaluate(Unknown head) const {
    double sum = Semiring::kZero;
    for (const Term& term : monomials_[head]) {
      add_product<Semiring>(sum, Semiring::times(term.weight, factor(term.left)), factor(term.right));
    }
    return sum;
  }

  // The residual f(x) - x after a step is the part of f that is quadratic in that step, so nothing is subtracted.
  void solve_component(std::span<const Unknown> members) {
    Values residual;
    for (const Unknown member : members) local_[member] = residual.add(evaluate(member));
    while (!negligible(members, residual)) {
      budget_.poll();
      Values step = residual;
      System(members.size(), jacobian(members), budget_).solve(step);
      for (const Unknown member : members) {
        values_[member] = Semiring::plus(values_[member], step[local_[member]]);
        residual[local_[member]] = quadratic_part(member, step);
      }
    }
    prefer_one(members);
  }

  typename System::Terms jacobian(std::span<const Unknown> members) const {
    typename System::Terms terms;
    for (const Unknown head : members) {
      for (const Term& term : monomials_[head]) {
        for (const auto& [varied, fixed] : {std::pair(term.left, term.right), std::pair(term.right, term.left)}) {
          if (!inside(varied, head)) continue;
          terms.push_back({local_[head], {local_[varied], Semiring::times(term.weight, factor(fixed))}});
        }
      }
    }
    return terms;
  }

  double quadratic_part(Unknown head, const Values& step) const {
    double sum = Semiring::kZero;
    for (const Term& term : monomials_[head]) {
      if (!inside(term.left, head) || !inside(term.right, head)) continue;
      add_product<Semiring>(sum, Semiring::times(term.weight, step[local_[term.left]]), step[local_[term.right]]);
    }
    return sum;
  }

  bool negligible(std::span<const Unknown> members, const Values& residual) const {
    // A tree that is no better than the best changes nothing.
    const double share = std::is_same_v<Semiring, ViterbiSemiring> ? 1 + kCycleTolerance : kNegligibleResidual;
    return std::ranges::all_of(members, [&](Unknown member) {
      return residual[local_[member]] <= Semiring::times(values_[member], Semiring::from_weight(share));
    });
  }

  // Textbook grammars such as S -> S S [0.5] | a [0.5] lie on the edge of divergence, and their solution is exactly 1.
  void prefer_one(std::span<const Unknown> members) {
    const auto near_one = [](double value, double error) { return std::abs(Semiring::to_log(value)) <= error; };
    if (std::is_same_v<Semiring, ViterbiSemiring>) return;
    if (!std::ranges::all_of(members, [&](Unknown member) { return near_one(values_[member], kCriticalError); }))
      return;
    Values found;
    for (const Unknown member : members) found.push_back(std::exchange(values_[member], Semiring::kOne));
    if (std::ranges::all_of(members, [&](Unknown member) { return near_one(evaluate(member), kCycleTolerance); }))
      return;
    for (const Unknown member : members) values_[member] = found[local_[member]];
  }

  Budget& budget_;
  Groups<Unknown, Term> monomials_;
  Components<Unknown> components_;
  Values values_;
  IndexVector<Unknown, Unknown> local_;  // its number within its component
};

}  // namespace

std::vector<double> sum_all_trees(std::size_t size, std::span<const Monomial> monomials, Budget& budget) {
  if (RangeWatch::kByProcessor) {
    const RangeWatch watch;
    std::vector<double> sums = Newton<RealSemiring>(size, monomials, budget).solve();
    if (!watch.exceeded()) return sums;
  }
  return Newton<LogSemiring>(size, monomials, budget).solve();
}

std::vector<double> weigh_best_trees(std::size_t size, std::span<const Monomial> monomials, Budget& budget) {
  return Newton<ViterbiSemiring>(size, monomials, budget).solve();
}

}  // namespace cyk
