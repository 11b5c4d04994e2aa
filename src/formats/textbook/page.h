// The cleaned text that every later stage of the textbook reader looks at, and the small things they ask of text.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/reading.h"
#include "input/plain_text.h"

namespace cyk::textbook {

// Usually a part of the page, and so also a place on it.
using Text = std::u32string_view;

constexpr std::size_t kNowhere = Text::npos;
constexpr char32_t kEpsilon = U'ε';
// A whole quotation is one character of the page, above all of Unicode, so that no stage can misread what it holds.
constexpr char32_t kFirstQuotation = 0x200000;

inline bool is_quotation(char32_t character) { return character >= kFirstQuotation; }
inline bool is_blank(char32_t character) { return character == ' ' || character == '\t'; }
inline bool is_blank_or_break(char32_t character) { return is_blank(character) || character == '\n'; }
inline bool is_decimal_digit(char32_t character) { return character >= '0' && character <= '9'; }
inline bool is_word_character(char32_t character) { return is_letter_or_digit(character) || character == '_'; }
inline bool is_one_of(char32_t character, Text set) { return set.find(character) != kNowhere; }

// Beyond either end, a text reads as line breaks.
inline char32_t character_at(Text text, std::size_t at) { return at < text.size() ? text[at] : U'\n'; }

template <class Predicate>
std::size_t skip_while(Text text, std::size_t at, Predicate holds) {
  while (at < text.size() && holds(text[at])) ++at;
  return at;
}

// The start of the run that ends before `end`.
template <class Predicate>
std::size_t skip_back_while(Text text, std::size_t end, Predicate holds) {
  while (end > 0 && holds(text[end - 1])) --end;
  return end;
}

inline std::size_t end_of_line(Text text, std::size_t at) { return std::min(text.find('\n', at), text.size()); }
inline Text between(Text text, std::size_t begin, std::size_t end) { return text.substr(begin, end - begin); }

inline Text trimmed(Text text) {
  text.remove_prefix(skip_while(text, 0, is_blank_or_break));
  return text.substr(0, skip_back_while(text, text.size(), is_blank_or_break));
}

class Page {
 public:
  Page(Reading& reading, PlainText text, std::vector<std::string> quotations, bool latex)
      : reading_(reading), text_(std::move(text)), quotations_(std::move(quotations)), latex_(latex) {}

  Text text() const { return text_.chars; }
  // Overwrites a part with blanks.
  void erase(Text part);
  const std::string& quotation(char32_t character) const { return quotations_[character - kFirstQuotation]; }
  // In UTF-8, with its quotations in quotes again.
  std::string spell(Text part) const;
  // For a message.
  std::string show(Text part) const;
  // The first few, and how many more there are.
  std::string show_some(const std::vector<Text>& parts) const;
  // As it stands in the file, unless that is LaTeX.
  std::string as_written(Text part) const;

  template <class... Args>
  [[noreturn]] void fail(Text place, fmt::format_string<Args...> message, Args&&... args) const {
    reading_.fail(offset_of(place), fmt::format(message, std::forward<Args>(args)...));
  }
  // Each kind of note and warning is given once, at its first place.
  template <class... Args>
  void note(Text place, fmt::format_string<Args...> message, Args&&... args) {
    if (is_new(message)) reading_.note(offset_of(place), fmt::format(message, std::forward<Args>(args)...));
  }
  template <class... Args>
  void warn(Text place, fmt::format_string<Args...> message, Args&&... args) {
    if (is_new(message)) reading_.warn(offset_of(place), fmt::format(message, std::forward<Args>(args)...));
  }

 private:
  std::size_t index_of(Text part) const { return static_cast<std::size_t>(part.data() - text_.chars.data()); }
  std::size_t offset_of(Text part) const { return text_.origins[index_of(part)]; }
  bool is_new(fmt::string_view message) { return reported_.emplace(message.data(), message.size()).second; }

  Reading& reading_;
  PlainText text_;
  std::vector<std::string> quotations_;
  bool latex_;
  std::set<std::string_view> reported_;
};

}  // namespace cyk::textbook
