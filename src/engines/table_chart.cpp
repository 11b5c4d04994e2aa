#include "engines/table_chart.h"

#include <algorithm>
#include <bit>

#include "engines/valid_prefix.h"

namespace cyk {

Verdict TableChart::verdict() const { return accepted() ? Verdict{.accepted = true} : find_valid_prefix(*this); }

bool TableChart::derives(SymbolId symbol, Position start, Position end) const {
  if (start == end) return form().is_nullable(symbol);
  if (form().is_terminal(symbol)) return end == start + 1 && alphabet().matches(letters_[start], symbol);
  return (ends(symbol, start, end / 64) >> (end % 64) & 1) != 0;
}

void TableChart::for_each_starting_symbol(std::size_t, const StartsVisitor& visit) const {
  for (const SymbolId symbol : form().symbols()) {
    if (!form().is_terminal(symbol)) visit(symbol, ~std::uint64_t{0});
  }
}

void TableChart::add_ends(SymbolId symbol, std::size_t word, std::uint64_t from, std::span<std::uint64_t> sum) const {
  for (; from != 0; from &= from - 1) {
    const auto start = static_cast<Position>(word * 64 + std::countr_zero(from));
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] |= ends(symbol, start, word + i);
  }
}

void TableChart::expand(Node node, std::size_t limit, std::vector<Edge>& edges) const {
  const std::size_t full_size = edges.size() + std::min(limit, kAllEdges - edges.size());
  for (const BinaryRuleId id : form().rules_of(node.symbol)) {
    if (edges.size() == full_size) return;
    expand_rule(id, node, full_size, edges);
  }
}

void TableChart::expand_rule(BinaryRuleId id, Node node, std::size_t full_size, std::vector<Edge>& edges) const {
  const BinaryRule& rule = form().rule(id);
  if (!rule.is_pair()) {
    const bool fits = rule.is_unit() ? derives(rule.left, node.start, node.end) : node.start == node.end;
    if (fits) edges.push_back({id, node.end});
    return;
  }
  const auto try_split = [&](Position split) {
    if (edges.size() < full_size && derives(rule.left, node.start, split) && derives(rule.right, split, node.end)) {
      edges.push_back({id, split});
    }
  };
  if (form().is_nullable(rule.right)) try_split(node.end);
  if (node.end - node.start >= 2) {
    if (form().is_terminal(rule.right)) {
      try_split(node.end - 1);
    } else if (form().is_terminal(rule.left)) {
      try_split(node.start + 1);
    } else if (edges.size() < full_size) {
      add_inner_splits(id, node, full_size, edges);
    }
  }
  if (form().is_nullable(rule.left) && node.start != node.end) try_split(node.start);
}

void TableChart::add_inner_splits(BinaryRuleId id, Node node, std::size_t full_size, std::vector<Edge>& edges) const {
  const BinaryRule& rule = form().rule(id);
  for (std::size_t word = node.end / 64 + 1; word-- > node.start / 64;) {
    std::uint64_t splits = ends(rule.left, node.start, word);
    if (word == node.end / 64) splits &= (std::uint64_t{1} << (node.end % 64)) - 1;
    for (; splits != 0; splits ^= std::bit_floor(splits)) {
      const auto split = static_cast<Position>(word * 64 + std::bit_width(splits) - 1);
      if (!derives(rule.right, split, node.end)) continue;
      edges.push_back({id, split});
      if (edges.size() == full_size) return;
    }
  }
}

}  // namespace cyk
