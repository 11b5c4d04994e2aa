// What the tests of the questions share.
#pragma once

#include <algorithm>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "formats/formats.h"
#include "parser/parser.h"
#include "questions/search/progress.h"
#include "support/grammars.h"
#include "support/short_words.h"

namespace cyk::test {

// Enough for every proof on a small grammar, and little time.
inline questions::SearchBounds quick_bounds(std::optional<std::size_t> max_length = {}) {
  return {.max_length = max_length, .steps = 8'000'000};
}

inline Grammar typed(std::string_view text, Format format = Format::textbook) {
  return read_grammar({"grammar", text}, {.format = format}).grammar;
}

inline std::string joined(const Word& tokens) { return std::accumulate(tokens.begin(), tokens.end(), std::string()); }

// Shortest first, then in dictionary order.
inline std::vector<std::string> in_length_order(const std::set<std::string>& words) {
  std::vector<std::string> list(words.begin(), words.end());
  std::ranges::stable_sort(list, {}, &std::string::size);
  return list;
}

inline bool accepts(const Parser& parser, std::string_view text) {
  Budget budget;
  return parser.check(Input(parser.alphabet(), text), budget).accepted;
}

}  // namespace cyk::test
