// One line of text whose pieces have styles and marks.
//
// It is plain UTF-8 without markup, which renderers escape. Prose may use → ⇒ ε ∅ × ∪ ∈ ≤ and their like.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cyk {

// What a piece of text is.
enum class Style : std::uint8_t { prose, terminal, nonterminal, variable, code, superscript, subscript };

// Why something stands out. Without colour, a terminal shows the marks of cells, rules and nodes by signs.
enum class Mark : std::uint8_t { none, strong, faint, highlight, added, removed, wrong, suspect };

// A view of one piece of a Text. It is printable, and not empty.
struct Span {
  std::string_view text;
  Style style = Style::prose;
  Mark mark = Mark::none;
};

// Strings convert to it, so `"The start is " + nonterminal("S") + "."` is one. Control characters and bad bytes are
// spelled as escapes on the way in, so that no renderer meets one.
class Text {
 public:
  // The spans from one of them on: a range, and its own iterator.
  class Spans {
   public:
    explicit Spans(std::string_view packed) : packed_(packed) {
      if (packed.empty()) return;
      while (first_size_ < packed.size() && !is_header(packed[first_size_])) ++first_size_;
    }

    Spans begin() const { return *this; }
    static Spans end() { return Spans({}); }
    bool operator==(const Spans& other) const { return packed_.size() == other.packed_.size(); }
    void operator++() { *this = Spans(packed_.substr(first_size_)); }
    Span operator*() const {
      return {packed_.substr(kHeaderSize, first_size_ - kHeaderSize), static_cast<Style>(packed_[0]),
              static_cast<Mark>(packed_[1])};
    }

   private:
    std::string_view packed_;
    std::size_t first_size_ = kHeaderSize;
  };

  Text() = default;
  Text(std::string_view text, Style style, Mark mark = Mark::none) { append(text, style, mark); }
  Text(const std::string& text) { append(text); }
  Text(const char* text) { append(text); }

  bool empty() const { return packed_.empty(); }
  Spans spans() const { return Spans(packed_); }
  std::string plain() const;

  Text& append(std::string_view text, Style style = Style::prose, Mark mark = Mark::none);
  Text& operator+=(const Text& more) {
    packed_ += more.packed_;
    return *this;
  }

  // The spans that have no mark yet get this one.
  friend Text marked(Text text, Mark mark);

 private:
  static constexpr std::size_t kHeaderSize = 2;
  static bool is_header(char byte) { return static_cast<unsigned char>(byte) < ' '; }

  // A report has millions of tiny spans, so they share one string. Each starts with its style and its mark, as two
  // bytes that printable text cannot hold.
  std::string packed_;
};

Text marked(Text text, Mark mark);
Text operator+(Text left, const Text& right);
Text join(const std::vector<Text>& items, const Text& separator);
// "a, b and c".
Text join_in_words(const std::vector<Text>& items, std::string_view conjunction);
// "{a, b}", or "∅".
Text set_of(const std::vector<Text>& items);

inline Text terminal(std::string_view name) { return {name, Style::terminal}; }
inline Text nonterminal(std::string_view name) { return {name, Style::nonterminal}; }
inline Text variable(std::string_view name) { return {name, Style::variable}; }
inline Text code(std::string_view text) { return {text, Style::code}; }
inline Text superscript(std::string_view text) { return {text, Style::superscript}; }
inline Text subscript(std::string_view text) { return {text, Style::subscript}; }
inline Text strong(const Text& text) { return marked(text, Mark::strong); }

}  // namespace cyk
