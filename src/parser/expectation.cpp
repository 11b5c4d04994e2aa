#include "parser/expectation.h"

#include <algorithm>

#include "base/text.h"

namespace cyk {
namespace {

constexpr std::size_t kMostItemsListed = 16;
constexpr std::size_t kItemsOfALongList = 8;
constexpr std::size_t kSmallestNamedClass = 3;

struct TokenClass {
  SymbolId name;
  std::vector<SymbolId> terminals;
};

// The user's nonterminals that begin with a unit rule, and so may stand for tokens; children first.
std::vector<SymbolId> heads_of_unit_rules(const BinaryForm& form) {
  std::vector<SymbolId> heads;
  for (const SymbolId symbol : form.grammar().symbols()) {
    const IndexRange<BinaryRuleId> rules = form.rules_of(symbol);
    if (!rules.empty() && form.rule(*rules.begin()).is_unit()) heads.push_back(symbol);
  }
  std::ranges::sort(heads, {}, [&](SymbolId head) { return form.unit_components().of[head]; });
  return heads;
}

// The nonterminals that derive single expected tokens and nothing else, outermost first, with no terminal twice.
std::vector<TokenClass> expected_classes(const BinaryForm& form, std::span<const SymbolId> expected) {
  SymbolSet within(form.grammar().symbol_count());
  for (const SymbolId terminal : expected) within[terminal] = true;
  const auto stays_within = [&](SymbolId head) {
    for (const BinaryRuleId id : form.rules_of(head)) {
      if (!form.rule(id).is_unit() || !within[form.rule(id).left]) return false;
    }
    return true;
  };
  const std::vector<SymbolId> children_first = heads_of_unit_rules(form);
  for (const SymbolId head : children_first) within[head] = stays_within(head);

  std::vector<TokenClass> classes;
  for (std::size_t i = children_first.size(); i-- > 0;) {
    const SymbolId head = children_first[i];
    if (!within[head] || form.grammar().symbol(head).hidden) continue;
    TokenClass& found = classes.emplace_back(TokenClass{head});
    for (std::vector<SymbolId> pending{head}; !pending.empty();) {
      const SymbolId symbol = pending.back();
      pending.pop_back();
      if (!within[symbol]) continue;
      within[symbol] = false;
      if (form.is_terminal(symbol)) found.terminals.push_back(symbol);
      std::ranges::copy(form.unit_children(symbol), std::back_inserter(pending));
    }
  }
  return classes;
}

std::vector<std::string> describe_words(const BinaryForm& form, std::span<const SymbolId> expected) {
  const Grammar& grammar = form.grammar();
  std::vector<std::string> items;
  SymbolSet named(grammar.symbol_count());
  if (expected.size() > kMostItemsListed) {
    for (const TokenClass& group : expected_classes(form, expected)) {
      if (group.terminals.size() < kSmallestNamedClass) continue;
      items.push_back(grammar.name(group.name));
      for (const SymbolId terminal : group.terminals) named[terminal] = true;
    }
  }
  for (const SymbolId terminal : expected) {
    // Those past the limit are only counted.
    if (!named[terminal]) items.push_back(items.size() < kMostItemsListed ? quote(grammar.name(terminal)) : "");
  }
  return items;
}

CharSet chars_of(const Grammar& grammar, std::span<const SymbolId> terminals) {
  std::vector<CharSet::Range> ranges;
  for (const SymbolId id : terminals) std::ranges::copy(grammar.symbol(id).chars.ranges(), std::back_inserter(ranges));
  return CharSet(std::move(ranges));
}

std::size_t size_of(const CharSet& chars) {
  std::size_t size = 0;
  for (const CharSet::Range& range : chars.ranges()) size += range.last - range.first + 1;
  return size;
}

std::vector<std::string> describe_characters(const BinaryForm& form, std::span<const SymbolId> expected) {
  const Grammar& grammar = form.grammar();
  const CharSet white_space = CharSet(' ') | CharSet('\t', '\n') | CharSet('\r');
  CharSet rest = chars_of(grammar, expected);
  std::vector<std::string> names;
  for (const TokenClass& group : expected_classes(form, expected)) {
    const CharSet chars = chars_of(grammar, group.terminals) & rest;
    if (size_of(chars - white_space) < kSmallestNamedClass) continue;
    names.push_back(grammar.name(group.name));
    rest = rest - chars;
  }
  if (size_of(rest) > 2 * kMostItemsListed && rest.ranges().size() > 1) {
    names.push_back(rest.name());
    return names;
  }
  if (size_of(rest & white_space) > 1) {
    names.emplace_back("white space");
    rest = rest - white_space;
  }
  std::vector<std::string> items;
  for (const auto [first, last] : rest.ranges()) {
    if (last - first >= kSmallestNamedClass) {
      items.push_back(CharSet(first, last).name());
      continue;
    }
    for (char32_t code_point = first; code_point <= last; ++code_point) items.push_back(quote(to_utf8(code_point)));
  }
  items.insert(items.end(), names.begin(), names.end());
  return items;
}

}  // namespace

std::string describe_expected(const BinaryForm& form, const Verdict& verdict) {
  std::vector<std::string> items = form.grammar().traits().over_char_sets()
                                       ? describe_characters(form, verdict.expected)
                                       : describe_words(form, verdict.expected);
  if (items.size() > kMostItemsListed) {
    const std::size_t others = items.size() - kItemsOfALongList;
    items.resize(kItemsOfALongList);
    items.push_back("one of " + plural(others, "other"));
  }
  if (verdict.end_expected) items.emplace_back("the end of the input");
  return list_in_words(items, "or");
}

}  // namespace cyk
