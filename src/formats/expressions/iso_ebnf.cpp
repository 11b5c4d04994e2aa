// Parses the EBNF in which `[ ]` is an option and `{ }` a repetition: ISO 14977, Wirth's, and that of compiler courses.
//
// ISO puts commas between symbols and allows blanks in names, and the others put blanks between symbols. A file is
// parsed in the second way, and at its first comma the parse starts again in the first.
#include "formats/expressions/syntax.h"
#include "formats/peg.h"

namespace cyk::expressions {
namespace iso {
namespace {

using namespace peg;

class Parse : public Syntax {
 public:
  Parse(Reading& reading, bool blanks_in_names)
      : Syntax(reading, Format::iso_ebnf), blanks_in_names_(blanks_in_names) {}

  bool allows_blanks_in_names(std::string_view) const { return blanks_in_names_; }
  void notice_iso_style(std::string_view) { in_iso_style_ = true; }
  bool must_start_again(std::string_view = {}) const { return in_iso_style_ && !blanks_in_names_; }

  void begin_rule(std::string_view name) {
    in_iso_style_ = in_iso_style_ || (!name.starts_with('<') && name.find(' ') != std::string_view::npos);
    begin_definition(name);
  }

 private:
  bool blanks_in_names_;
  bool in_iso_style_ = false;
};

void push_empty(Syntax& syntax, std::string_view matched) { syntax.push_literal(matched, {}); }

// "a" .. "z".
void push_range(Syntax& syntax, std::string_view matched) {
  const char32_t first = decode(matched, 1).code_point;
  const char32_t last = decode(matched, code_point_start(matched, matched.size() - 2)).code_point;
  syntax.push_range(matched, first, last);
}

// The standard prints its strings as ’this’, and so do word processors.
void push_typeset_string(Syntax& syntax, std::string_view matched) {
  constexpr std::size_t kMarkSize = std::string_view("’").size();
  syntax.push_literal(matched, matched.substr(kMarkSize, matched.size() - 2 * kMarkSize));
}

// 3 * x.
void apply_count(Syntax& syntax, std::string_view matched) {
  const std::uint64_t count = syntax.read_count(matched.substr(0, matched.find_first_not_of("0123456789")), 0);
  syntax.repeat(matched, count, count);
}

// Only a name that opens its line can be the head of a rule that follows one without a final mark.
bool opens_line(Syntax& syntax, std::string_view rest) {
  const std::string_view before = syntax.reading().text().substr(0, syntax.reading().offset_of(rest));
  const std::size_t last = before.find_last_not_of(" \t");
  return last == std::string_view::npos || before[last] == '\n';
}

struct NestedComment
    : Closed<string<'(', '*'>, until<string<'*', ')'>, sor<seq<at<string<'(', '*'>>, Nested<NestedComment>>, any>>,
             "this comment is not closed"> {};
struct Gap : star<sor<Space, Comment<NestedComment>, BlockComment, Comment<sor<two<'/'>, one<'#'>>, RestOfLine>>> {};

struct Epsilon : utf8::one<0x3B5, 0x3F5> {};
struct Letter : sor<alnum, one<'_'>, utf8::range<0xC0, 0x1FFF>, utf8::range<0x3040, 0xD7FF>> {};
struct Word : seq<plus<Letter>, star<one<'-'>, plus<Letter>>> {};
struct AngleName : seq<one<'<'>, plus<not_one<'<', '>', '\n'>>, one<'>'>> {};
struct Head : sor<AngleName, list<Word, plus<Blank>>> {};
struct Definer : sor<string<':', ':', '='>, string<':', '='>, one<'='>, seq<plus<one<'-'>>, one<'>'>>,
                     utf8::one<0x2192>, seq<one<':'>, not_at<one<')'>>>> {};
struct NextRule : seq<Holds<opens_line>, Head, Gap, Definer> {};
struct Name
    : sor<AngleName, seq<Word, opt<Holds<&Parse::allows_blanks_in_names>, star<plus<Space>, not_at<NextRule>, Word>>>> {
};

template <char kMark>
struct QuotedCharacter : seq<one<kMark>, utf8::any, one<kMark>> {};
struct Character : sor<QuotedCharacter<'"'>, QuotedCharacter<'\''>> {};
struct Dots : sor<seq<two<'.'>, opt<one<'.'>>>, utf8::one<0x2026>> {};
struct Range : seq<Character, star<Blank>, sor<Dots, seq<one<'|'>, Gap, Dots, Gap, one<'|'>>>, Gap, Character> {};

template <char32_t kLeft, char32_t kRight>
struct TypesetString : Closed<utf8::one<kLeft, kRight>, until<utf8::one<kLeft, kRight>, not_one<'\n'>>,
                              "this quote is not closed on its line"> {};

struct Choice;
template <class Opening, class Closing, Message kMessage>
struct Bracketed : seq<Opening, Nested<Choice>, Expect<seq<Gap, Closing>, kMessage>> {};
struct Primary
    : sor<On<push_empty, Epsilon, not_at<Letter>>, On<&Syntax::push_name, Name>, On<push_range, Range>,
          On<&Syntax::push_quoted, sor<Quoted<'"'>, Quoted<'\''>, Quoted<'`'>>>,
          On<push_typeset_string, sor<TypesetString<U'‘', U'’'>, TypesetString<U'“', U'”'>>>,
          On<&Syntax::push_prose, Closed<one<'?'>, until<one<'?'>>, "this special sequence has no closing '?'">>,
          seq<at<one<'['>, alnum, one<'-'>, alnum, sor<one<']'>, seq<alnum, one<'-'>>, one<'_'>>>,
              Fail<"here '[ ]' is an option; write a range as 'a' .. 'z'">>,
          On<&Syntax::make_option, sor<Bracketed<one<'['>, one<']'>, "expected ']'">,
                                       Bracketed<string<'(', '/'>, string<'/', ')'>, "expected '/)'">>>,
          On<&Syntax::make_star, sor<Bracketed<one<'{'>, one<'}'>, "expected '}'">,
                                     Bracketed<string<'(', ':'>, string<':', ')'>, "expected ':)'">>>,
          Bracketed<one<'('>, one<')'>, "expected ')'">> {};
struct Factor
    : sor<On<apply_count, plus<digit>, Gap, one<'*'>, Expect<seq<Gap, Primary>, "expected what is to be repeated">>,
          seq<not_at<NextRule>, Primary, star<On<&Syntax::apply_postfix, one<'?', '*', '+'>>>>> {};
struct Exception
    : On<&Syntax::make_difference, one<'-'>, not_at<one<'>'>>, On<&Syntax::make_sequence, opt<Gap, Factor>>> {};
struct Term : seq<Factor, star<Gap, Exception>> {};
struct Sequence : On<&Syntax::make_sequence, star<Gap, sor<Term, On<&Parse::notice_iso_style, one<','>>>>> {};
struct Choice
    : On<&Syntax::make_choice, Sequence, star<Gap, sor<one<'|', '!'>, seq<one<'/'>, not_at<one<')'>>>>, Sequence>> {};

struct Rule
    : On<&Syntax::end_definition, On<&Parse::begin_rule, Head>,
         Expect<seq<Gap, Definer>, "expected '=' after the name of the rule">, Choice, opt<Gap, one<';', '.'>>> {};
struct File
    : seq<Gap, star<not_at<Holds<&Parse::must_start_again>>, Rule, Gap>,
          Expect<
              sor<eof, Holds<&Parse::must_start_again>>,
              "this is not EBNF: expected a name, a \"string\", '|' or the end of the rule; a terminal needs quotes">> {
};

}  // namespace
}  // namespace iso

Syntax parse_iso_ebnf(Reading& reading) {
  for (bool blanks_in_names = false;; blanks_in_names = true) {
    iso::Parse parse(reading, blanks_in_names);
    peg::parse_text<iso::File>(parse);
    if (!parse.must_start_again()) return parse;
  }
}

}  // namespace cyk::expressions
