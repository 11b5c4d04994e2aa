// The cleaned text that every later stage of the textbook reader looks at, and the small things they ask of text.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/reading.h"
#include "formats/string_table.h"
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

using QuotationId = Index<struct QuotationTag>;
using Quotations = StringTable<QuotationId>;

class Page {
 public:
  Page(Reading& reading, PlainText text, Quotations quotations, bool latex)
      : reading_(reading), text_(std::move(text)), quotations_(std::move(quotations)), latex_(latex) {}

  Text text() const { return text_.chars; }
  // Overwrites a part with blanks.
  void erase(Text part);
  std::string_view quotation(char32_t character) const { return quotations_[QuotationId(character - kFirstQuotation)]; }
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
  // Each kind of note and warning is given once, at its first place. `message` is a literal.
  template <class... Args>
  void note(Text place, fmt::format_string<Args...> message, Args&&... args) {
    report(Severity::note, place, pattern_of(message), fmt::make_format_args(args...));
  }
  template <class... Args>
  void warn(Text place, fmt::format_string<Args...> message, Args&&... args) {
    report(Severity::warning, place, pattern_of(message), fmt::make_format_args(args...));
  }
  void poll(std::size_t work = 1) const { reading_.poll(work); }

 private:
  std::size_t index_of(Text part) const { return static_cast<std::size_t>(part.data() - text_.chars.data()); }
  std::size_t offset_of(Text part) const { return text_.origins[index_of(part)]; }
  void report(Severity severity, Text place, fmt::string_view pattern, fmt::format_args args);

  // fmt 9 has only the conversion, which fmt 12 deprecates.
  static fmt::string_view pattern_of(const auto& message) {
    if constexpr (requires { message.get(); }) {
      return message.get();
    } else {
      return message;
    }
  }

  Reading& reading_;
  PlainText text_;
  Quotations quotations_;
  bool latex_;
  std::set<std::string_view> reported_;
};

}  // namespace cyk::textbook
