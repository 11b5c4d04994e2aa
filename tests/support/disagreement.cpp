#include <fmt/format.h>

#include "forest/count.h"
#include "forest/ordered_trees.h"
#include "support/oracle.h"

namespace cyk::test {

std::string disagreement(const Chart& chart, const Oracle& oracle) {
  constexpr std::size_t kTreesCompared = 4;
  const auto spell = [](const Verdict& verdict) {
    std::string text = fmt::format("accepted {}, prefix {}, end {}, expected", verdict.accepted, verdict.valid_prefix,
                                   verdict.end_expected);
    for (const SymbolId terminal : verdict.expected) text += fmt::format(" #{}", terminal.value);
    return text;
  };
  if (const Verdict right = oracle.verdict(); chart.accepted() != right.accepted || chart.verdict() != right) {
    return fmt::format("verdict: {}; the oracle says {}", spell(chart.verdict()), spell(right));
  }
  if (!chart.accepted()) return "";

  Budget budget;
  const Count count = count_trees(chart, budget);
  if ((count.is_infinite() || !count.exceeds(UINT64_MAX)) && count.to_string() != oracle.count()) {
    return fmt::format("count: {}; the oracle says {}", count.to_string(), oracle.count());
  }
  OrderedTrees trees(chart, budget);
  std::size_t number = 0;
  for (const Tree& right : oracle.trees(kTreesCompared)) {
    if (trees.next() != right) return fmt::format("tree {} differs", number);
    if (number++ == 0 && trees.has_second() != count.exceeds(1)) return "wrong about a second tree";
  }
  if (number < kTreesCompared && trees.next().has_value() != count.is_infinite()) return "wrong about the last tree";
  return "";
}

}  // namespace cyk::test
