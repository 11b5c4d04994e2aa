#include "engines/weighted/row_prefixes.h"

#include "semiring/range_watch.h"

namespace cyk {
namespace {

// How a head's forward weight passes to the child that holds its first token.
template <class Semiring>
typename LinearSystem<Semiring, Slot>::Terms left_corner_terms(const RowTables<Semiring>& tables,
                                                               const IndexVector<SymbolId, double>& log_totals) {
  const RowLayout& layout = tables.layout();
  const BinaryForm& form = layout.form();
  typename LinearSystem<Semiring, Slot>::Terms terms;
  for (const BinaryRuleId id : form.rules()) {
    const BinaryRule& rule = form.rule(id);
    const auto add = [&](SymbolId child, double sibling) {
      terms.push_back(
          {layout.slot(child), {layout.slot(rule.head), Semiring::times(tables.weights().rule(id), sibling)}});
    };
    if (rule.is_unit() && !form.is_terminal(rule.left)) add(rule.left, Semiring::kOne);
    if (!rule.is_pair()) continue;
    add(rule.left, Semiring::from_log(log_totals[rule.right]));
    if (form.is_nullable(rule.left)) add(rule.right, tables.weights().empty(rule.left));
  }
  return terms;
}

// The forward weights of the positions so far, in rows like the chart's.
template <class Semiring>
class ForwardRows {
 public:
  ForwardRows(const RowChart<Semiring>& chart, Budget& budget)
      : chart_(chart),
        slot_count_(chart.tables().layout().slot_count()),
        memory_(budget, std::uint64_t{sizeof(double)} * kernels::kMaxLanes * slot_count_ * chart.strips().size(),
                "the weights of the prefixes"),
        rows_(row_offset(chart.strips().size(), 0), Semiring::kZero) {}

  void store(Position position, const IndexVector<Slot, double>& weights) {
    for (const Slot slot : weights.ids()) {
      rows_[row_offset(position / kernels::kMaxLanes, slot.value) + position % kernels::kMaxLanes] = weights[slot];
    }
  }

  // Adds what each right child gets from the rules that wait for it at `position`.
  void add_waiting(Position position, IndexVector<Slot, double>& weights) const {
    for (std::size_t strip = 0; strip * kernels::kMaxLanes < position; ++strip) {
      const RowColumn& column = chart_.strips()[strip].column(position);
      if (column.waiting == nullptr) continue;
      for (const Slot right : IndexRange<Slot>{0, chart_.tables().layout().cell_slot_count()}) {
        column.waiting[right.value].for_each(column.rows.width, [&](std::uint32_t head, const double* row) {
          const double* const forward = &rows_[row_offset(strip, head)];
          double sum = Semiring::kZero;
          for (std::size_t lane = 0; lane < column.rows.width; ++lane)
            add_product<Semiring>(sum, forward[lane], row[lane]);
          weights[right] = Semiring::plus(weights[right], sum);
        });
      }
    }
  }

 private:
  std::size_t row_offset(std::size_t strip, std::size_t slot) const {
    return (strip * slot_count_ + slot) * kernels::kMaxLanes;
  }

  const RowChart<Semiring>& chart_;
  std::size_t slot_count_;
  Reservation memory_;
  std::vector<double> rows_;
};

}  // namespace

template <class Semiring>
PrefixWeigher<Semiring>::PrefixWeigher(const RowTables<Semiring>& tables,
                                       const IndexVector<SymbolId, double>& log_totals, Budget& budget)
    : left_corners_(tables.layout().slot_count(), left_corner_terms(tables, log_totals), budget) {}

template <class Semiring>
std::optional<std::vector<double>> PrefixWeigher<Semiring>::weigh(const RowChart<Semiring>& chart,
                                                                  Budget& budget) const {
  const RangeWatch watch;
  const RowLayout& layout = chart.tables().layout();
  ForwardRows<Semiring> rows(chart, budget);
  IndexVector<Slot, double> forward;
  std::vector<double> log_weights;
  double log_scale = 0;
  for (Position position = 0; position < chart.length(); ++position) {
    forward.assign(layout.slot_count(), Semiring::kZero);
    if (position == 0) forward[layout.slot(layout.form().start())] = Semiring::kOne;
    rows.add_waiting(position, forward);
    left_corners_.solve(forward);
    rows.store(position, forward);

    double sum = Semiring::kZero;
    layout.for_each_entry(chart.letter(position), [&](Slot slot, const UnitStep* step) {
      // A terminal that has a sibling is a left corner itself.
      if (step != nullptr && step->sibling.valid()) return;
      add_product<Semiring>(sum, forward[slot],
                            step != nullptr ? chart.tables().weights().step(*step) : Semiring::kOne);
    });
    log_weights.push_back(Semiring::to_log(sum) - log_scale);
    log_scale += Semiring::to_log(chart.scale(position));
    budget.poll();
  }
  if (std::is_same_v<Semiring, RealSemiring> && watch.exceeded()) return std::nullopt;
  return log_weights;
}

template class PrefixWeigher<RealSemiring>;
template class PrefixWeigher<LogSemiring>;

}  // namespace cyk
