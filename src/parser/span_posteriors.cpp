#include "parser/span_posteriors.h"

#include <map>
#include <tuple>
#include <unordered_map>

namespace cyk {
namespace {

using LabelNodes = std::span<const ExpectedNodes::Entry>;

// Counts, of the nodes that have one label and span, only those with no other of them below.
class LowestNodes {
 public:
  LowestNodes(const FormWeights<LogSemiring>& weights, const IndexVector<SymbolId, SymbolId>& labels, Budget& budget)
      : weights_(weights), labels_(labels), budget_(budget), zeros_(weights.form().symbol_count(), kLogZero) {}

  // A node's inside weight sums, over the lowest nodes, the unit steps down to one times its own lowest part. That is
  // a linear system for the shares of those parts, and Gaussian elimination needs no pivots for it.
  double expected_count(LabelNodes nodes) {
    const std::size_t size = nodes.size();
    if (size == 1 && !weights_.form().on_unit_cycle(nodes.front().node.symbol)) return nodes.front().count;
    write_system(nodes);
    shares_.assign(size, 1);
    for (std::size_t pivot = 0; pivot < size; ++pivot) {
      budget_.poll();
      for (std::size_t row = 0; row < size; ++row) {
        const double factor = matrix_[row * size + pivot] / matrix_[pivot * size + pivot];
        if (row == pivot || factor == 0) continue;
        for (std::size_t i = pivot; i < size; ++i) matrix_[row * size + i] -= factor * matrix_[pivot * size + i];
        shares_[row] -= factor * shares_[pivot];
      }
    }
    double count = 0;
    for (std::size_t i = 0; i < size; ++i) count += nodes[i].count * shares_[i] / matrix_[i * size + i];
    return count;
  }

 private:
  using Ancestors = std::vector<std::pair<SymbolId, double>>;

  void write_system(LabelNodes nodes) {
    budget_.require(std::uint64_t{sizeof(double)} * nodes.size() * nodes.size(), "the spans");
    matrix_.assign(nodes.size() * nodes.size(), 0);
    const auto symbol_of = [](const ExpectedNodes::Entry& entry) { return entry.node.symbol; };
    for (std::size_t low = 0; low < nodes.size(); ++low) {
      for (const auto& [ancestor, log_weight] : ancestors_in_label(nodes[low].node.symbol)) {
        const auto high = std::ranges::lower_bound(nodes, ancestor, {}, symbol_of);
        if (high == nodes.end() || high->node.symbol != ancestor) continue;
        matrix_[static_cast<std::size_t>(high - nodes.begin()) * nodes.size() + low] =
            std::exp(log_weight + nodes[low].log_inside - high->log_inside);
      }
    }
  }

  // With the total weight of the unit steps from each, itself included.
  const Ancestors& ancestors_in_label(SymbolId symbol) {
    const auto [entry, fresh] = ancestors_.try_emplace(symbol);
    Ancestors& found = entry->second;
    if (!fresh) return found;
    weights_.unit_steps().spread(symbol, zeros_, [&](SymbolId ancestor, double log_weight) {
      if (!weights_.form().is_prefix(ancestor) && labels_[ancestor] == labels_[symbol]) {
        found.emplace_back(ancestor, log_weight);
      }
    });
    return found;
  }

  const FormWeights<LogSemiring>& weights_;
  const IndexVector<SymbolId, SymbolId>& labels_;
  Budget& budget_;
  IndexVector<SymbolId, double> zeros_;
  std::map<SymbolId, Ancestors> ancestors_;
  std::vector<double> matrix_;
  std::vector<double> shares_;
};

}  // namespace

SpanLabels::SpanLabels(const Grammar& grammar) : view_(grammar), first_of_label_(grammar.symbol_count()) {
  std::unordered_map<std::string_view, SymbolId> firsts;
  for (const SymbolId symbol : grammar.symbols()) {
    if (grammar.is_terminal(symbol) || !view_.shown[symbol]) continue;
    first_of_label_[symbol] = firsts.try_emplace(view_.labels[symbol], symbol).first->second;
    shares_labels_ = shares_labels_ || first_of_label_[symbol] != symbol;
  }
}

double SpanLabels::least_count(double least_posterior) const {
  constexpr double kNegligibleShare = 1e-13;
  return shares_labels_ ? kNegligibleShare * least_posterior : least_posterior;
}

std::vector<SpanPosterior> SpanLabels::posteriors(const ExpectedNodes& expected, double least_posterior,
                                                  const FormWeights<LogSemiring>& weights, Budget& budget) const {
  std::vector<ExpectedNodes::Entry> nodes;
  nodes.reserve(expected.nodes().size());
  for (const ExpectedNodes::Entry& entry : expected.nodes()) {
    if (first_of_label_[entry.node.symbol].valid()) nodes.push_back(entry);
  }
  const auto place = [&](const Node& node) { return std::tuple(node.start, ~node.end, first_of_label_[node.symbol]); };
  std::ranges::sort(nodes, {}, [&](const auto& entry) { return std::pair(place(entry.node), entry.node.symbol); });

  LowestNodes lowest(weights, first_of_label_, budget);
  std::vector<SpanPosterior> spans;
  for (std::size_t first = 0, end = 0; first < nodes.size(); first = end) {
    const Node node = nodes[first].node;
    double count = 0;
    for (; end < nodes.size() && place(nodes[end].node) == place(node); ++end) count += nodes[end].count;
    if (count < least_posterior) continue;
    const double posterior = std::clamp(lowest.expected_count(std::span(nodes).subspan(first, end - first)), 0.0, 1.0);
    if (posterior < least_posterior) continue;
    spans.push_back({first_of_label_[node.symbol], view_.labels[node.symbol], node.start, node.end, posterior});
  }
  return spans;
}

}  // namespace cyk
