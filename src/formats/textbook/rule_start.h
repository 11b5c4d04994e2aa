// Recognises the start of a rule: perhaps a list mark and a weight, then a head and an arrow.
#pragma once

#include <optional>

#include "formats/textbook/page.h"

namespace cyk::textbook {

// Bounds the search for the end of a head that is not in quotes.
constexpr std::size_t kLongestHead = 1000;

// In the order of their claim to be the grammar's arrow: the first three before the others.
enum class Arrow { thin, thick, bnf, assignment, colon, equals };

struct ArrowMatch {
  Arrow arrow;
  std::size_t size;
};

struct RuleStart {
  std::size_t begin;  // of all that is below, on the page
  Text mark;
  Text weight;
  Text head;
  Arrow arrow;
  std::size_t arrow_begin;
  std::size_t body_begin;
};

std::optional<ArrowMatch> arrow_at(Text text, std::size_t at);
// Whether the end of a possible head comes before `at`, with only blanks between.
bool follows_name(Text text, std::size_t at);
// Blanks at `at` are skipped.
std::optional<RuleStart> rule_start_at(Text text, std::size_t at, Arrow arrow);
// `at` itself if no list mark is there.
std::size_t list_mark_end(Text text, std::size_t at);
// The end of `<any name>`, or nowhere.
std::size_t angle_name_end(Text text, std::size_t at);
// All of `text` as `[1]`, `[1/2]`, `(0.5)`, `0.5` or `:0.5`.
std::optional<double> read_weight(Text text);

[[noreturn]] void refuse_misplaced_arrow(const Page& page, std::size_t at, std::size_t size);
// Returns, unless the line is a rule but for an arrow that was spoilt by typing or pasting.
void refuse_broken_arrow(const Page& page, Text line);

}  // namespace cyk::textbook
