#include "support/oracle.h"

#include <algorithm>
#include <set>

namespace cyk::test {

Oracle::Oracle(const Grammar& grammar, Word word)
    : grammar_(grammar), word_(std::move(word)), derives_(cell(SymbolId(0), word_.size() + 1, 0)) {
  for (std::size_t length = 0; length <= word_.size(); ++length) {
    for (std::size_t start = 0, end = length; end <= word_.size(); ++start, ++end) {
      for (const SymbolId symbol : grammar.symbols()) {
        derives_[cell(symbol, start, end)] = length == 1 && grammar.is_terminal(symbol) && matches(symbol, start);
      }
      for (bool grew = true; std::exchange(grew, false);) {
        for (const RuleId id : grammar.rules()) {
          const Rule rule = grammar.rule(id);
          if (derives(rule.head, start, end) || !body_derives(rule.body, start, end)) continue;
          derives_[cell(rule.head, start, end)] = 1;
          grew = true;
        }
      }
    }
  }
}

bool Oracle::matches(SymbolId terminal, std::size_t position) const {
  if (grammar_.traits().over_char_sets()) return grammar_.symbol(terminal).chars.contains(word_[position].front());
  return grammar_.name(terminal) == word_[position];
}

bool Oracle::body_derives(std::span<const SymbolId> body, std::size_t start, std::size_t end) const {
  if (body.empty()) return start == end;
  for (std::size_t cut = body.size() == 1 ? end : start; cut <= end; ++cut) {
    if (derives(body.front(), start, cut) && body_derives(body.subspan(1), cut, end)) return true;
  }
  return false;
}

// Each way to lay `body` over the span, as its borders: the shortest last child first, and so on leftwards.
std::vector<Oracle::Cuts> Oracle::cuts(std::span<const SymbolId> body, std::size_t start, std::size_t end) const {
  if (body.empty()) return start == end ? std::vector<Cuts>{{start}} : std::vector<Cuts>{};
  std::vector<Cuts> ways;
  for (std::size_t cut = end + 1; cut-- > start;) {
    if (!derives(body.back(), cut, end)) continue;
    for (Cuts& way : cuts(body.first(body.size() - 1), start, cut)) ways.emplace_back(std::move(way)).push_back(end);
  }
  return ways;
}

// A symbol is expected at a position if the start derives the tokens before it, then the symbol, then some word.
std::vector<SymbolId> Oracle::terminals_after(std::size_t length) const {
  std::set<SymbolId> productive;
  const auto is_productive = [&](SymbolId symbol) {
    return grammar_.is_terminal(symbol) || productive.contains(symbol);
  };
  std::set<std::pair<std::size_t, SymbolId>> expected{{0, grammar_.start()}};
  const auto expect_body = [&](std::span<const SymbolId> body, std::size_t start) {
    for (std::size_t dot = 0; dot < body.size(); ++dot) {
      for (std::size_t end = start; end <= length; ++end) {
        if (body_derives(body.first(dot), start, end)) expected.emplace(end, body[dot]);
      }
    }
  };
  for (std::size_t known = 0;
       std::exchange(known, productive.size() + expected.size()) != productive.size() + expected.size();) {
    for (const RuleId id : grammar_.rules()) {
      const Rule rule = grammar_.rule(id);
      if (!std::ranges::all_of(rule.body, is_productive)) continue;
      productive.insert(rule.head);
      for (std::size_t start = 0; start <= length; ++start) {
        if (expected.contains({start, rule.head})) expect_body(rule.body, start);
      }
    }
  }
  std::vector<SymbolId> terminals;
  for (const auto& [position, symbol] : expected) {
    if (position == length && grammar_.is_terminal(symbol)) terminals.push_back(symbol);
  }
  return terminals;
}

Verdict Oracle::verdict() const {
  if (accepted()) return {true};
  for (Position length = 0;; ++length) {
    const std::vector<SymbolId> next = terminals_after(length);
    if (length == word_.size() || std::ranges::none_of(next, [&](SymbolId id) { return matches(id, length); })) {
      return {false, length, next, derives(grammar_.start(), 0, length)};
    }
  }
}

std::string Oracle::count() const {
  Counts counts;
  const std::optional<std::uint64_t> total = count({grammar_.start(), 0, word_.size()}, counts);
  return total ? std::to_string(*total) : "infinite";
}

// None is infinity, which is also what an item finds when it meets itself.
std::optional<std::uint64_t> Oracle::count(const Item& item, Counts& counts) const {
  const auto [symbol, start, end] = item;
  if (grammar_.is_terminal(symbol)) return 1;
  if (const auto [entry, fresh] = counts.try_emplace(item); !fresh) return entry->second;
  std::uint64_t sum = 0;
  for (const RuleId id : grammar_.rules_of(symbol)) {
    const std::span<const SymbolId> body = grammar_.rule(id).body;
    for (const Cuts& way : cuts(body, start, end)) {
      std::uint64_t product = 1;
      for (std::size_t i = 0; i < body.size(); ++i) {
        const std::optional<std::uint64_t> factor = count({body[i], way[i], way[i + 1]}, counts);
        if (!factor) return std::nullopt;
        product *= *factor;
      }
      sum += product;
    }
  }
  return counts[item] = sum;
}

std::vector<Tree> Oracle::trees(std::size_t limit) const {
  std::vector<Item> path;
  return trees({grammar_.start(), 0, word_.size()}, path, limit);
}

std::vector<Tree> Oracle::trees(const Item& item, std::vector<Item>& path, std::size_t limit) const {
  const auto [symbol, start, end] = item;
  if (grammar_.is_terminal(symbol)) return {Tree{}};
  if (std::ranges::find(path, item) != path.end()) return {};
  const auto extend = [limit](const std::vector<Tree>& beginnings, const std::vector<Tree>& children) {
    std::vector<Tree> longer;
    for (std::size_t i = 0; i < std::min(limit, beginnings.size() * children.size()); ++i) {
      std::vector<RuleId>& rules = longer.emplace_back(beginnings[i / children.size()]).rules;
      std::ranges::copy(children[i % children.size()].rules, std::back_inserter(rules));
    }
    return longer;
  };
  path.push_back(item);
  std::vector<Tree> all;
  for (const RuleId id : grammar_.rules_of(symbol)) {
    const std::span<const SymbolId> body = grammar_.rule(id).body;
    for (const Cuts& way : cuts(body, start, end)) {
      if (all.size() >= limit) break;
      std::vector<Tree> partial{Tree{{id}}};
      for (std::size_t i = 0; i < body.size() && !partial.empty(); ++i) {
        partial = extend(partial, trees({body[i], way[i], way[i + 1]}, path, limit));
      }
      all.insert(all.end(), partial.begin(), partial.end());
    }
  }
  path.pop_back();
  all.resize(std::min(all.size(), limit));
  return all;
}

}  // namespace cyk::test
