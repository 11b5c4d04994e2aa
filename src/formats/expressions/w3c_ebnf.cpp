// Parses the EBNF of the XML recommendation and other W3C specifications, with their rule numbers and constraints.
#include <unordered_set>

#include "formats/expressions/character_class.h"
#include "formats/peg.h"

namespace cyk::expressions {
namespace w3c {
namespace {

using namespace peg;

Decoded read_character(const Syntax& syntax, std::string_view text) {
  if (!text.starts_with("#x")) return decode(text);
  const std::string_view digits = text.substr(2, text.find_first_not_of("0123456789abcdefABCDEF", 2) - 2);
  return digits.empty() ? decode(text) : Decoded{syntax.read_code_point(digits, 16), 2 + digits.size()};
}

void push_code_point(Syntax& syntax, std::string_view matched) {
  const char32_t code_point = read_character(syntax, matched).code_point;
  syntax.push_characters(matched, CharSet(std::vector{syntax.make_range(matched, code_point, code_point)}));
}

struct Parse : Syntax {
  using Syntax::Syntax;
  void record_class(std::string_view matched) { classes.push_back(matched); }

  std::vector<std::string_view> classes;
};

// Other notations write `[\n]` for a line feed, and `[sign]`, `[ a b ]` or `["-"]` for an option.
void warn_of_other_notations(Parse& parse) {
  std::unordered_set<std::string_view> heads;
  for (const Definition& definition : parse.definitions()) heads.insert(definition.name);
  for (const std::string_view matched : parse.classes) {
    const std::string_view inner = Syntax::inside(matched);
    for (const std::string_view escape : {"\\n", "\\t", "\\r", "\\d", "\\s", "\\w"}) {
      if (inner.find(escape) == std::string_view::npos) continue;
      parse.warn(matched, "in W3C EBNF a backslash is just a backslash; a line feed is #xA, and a tab #x9");
    }
    if (inner.size() < 3) continue;
    if (inner.find(" - ") != std::string_view::npos) {
      parse.warn(matched, "blanks in a class are characters, so this is no range; take out those around the '-'");
    }
    const bool padded = inner.front() == ' ' && inner.back() == ' ';
    const bool quoted =
        (inner.front() == '"' || inner.front() == '\'') && inner.find(inner.front(), 2) != std::string_view::npos;
    if (padded || quoted || heads.contains(inner)) {
      parse.warn(matched, "this is read as a class of characters; for an option write ( )?, or say --from iso-ebnf");
    }
  }
}

struct Word : sor<alnum, one<'_'>, utf8::range<0xC0, 0x1FFF>, utf8::range<0x3040, 0xD7FF>> {};
struct BareName : seq<not_at<digit>, plus<Word>, star<one<'-', '.'>, plus<Word>>> {};
struct Name : sor<BareName, seq<one<'<'>, list<BareName, one<' '>>, one<'>'>>> {};
struct Definer : string<':', ':', '='> {};
struct Constraint : seq<one<'['>, star<Blank>, sor<istring<'w', 'f', 'c'>, istring<'v', 'c'>, istring<'n', 's', 'c'>>,
                        star<Blank>, one<':'>, until<one<']'>, not_one<'['>>> {};
// Where some tools divide a grammar's tokens from its other rules.
struct Divider : sor<TAO_PEGTL_STRING("@terminals"), TAO_PEGTL_STRING("<?TOKENS?>")> {};
struct LineComment : Comment<sor<two<'/'>, seq<one<'#'>, not_at<one<'x'>, xdigit>>>, RestOfLine> {};
struct IsoComment : Comment<Closed<string<'(', '*'>, until<string<'*', ')'>>, "this comment is not closed">> {};
struct Gap : star<sor<Space, BlockComment, IsoComment, LineComment, Constraint, Divider>> {};

// `[12]` or `[4a]`, with the rule's name on the same line.
struct Number : seq<one<'['>, plus<sor<alnum, one<'.'>>>, one<']'>, star<Blank>> {};
struct RuleStart : seq<opt<Number>, Name, Gap, Definer> {};

// How XPath and XQuery cite a rule of another specification: `[http://www.w3.org/TR/REC-xml#NT-Char]XML`.
struct Address
    : seq<TAO_PEGTL_STRING("[http"), opt<one<'s'>>, string<':', '/', '/'>, until<one<']'>, not_one<' ', '\n'>>> {};
struct Citation : seq<On<&Syntax::push_prose, Address>, star<alpha>> {};

struct Choice;
struct Primary
    : sor<On<&Syntax::push_name, Name>, On<&Syntax::push_quoted, sor<Quoted<'"'>, Quoted<'\''>>>,
          On<push_code_point, string<'#', 'x'>, plus<xdigit>>, Citation,
          On<&Parse::record_class, On<push_class<read_character>, Closed<one<'['>, until<one<']'>, not_one<'\n'>>,
                                                                         "this '[' has no ']' on its line">>>,
          seq<one<'('>, Nested<Choice>, Expect<seq<Gap, one<')'>>, "expected ')'">>> {};
struct Item : seq<not_at<RuleStart>, Primary, star<Gap, On<&Syntax::apply_postfix, one<'?', '*', '+'>>>> {};
struct Difference : seq<Item, star<Gap, On<&Syntax::make_difference, one<'-'>,
                                           Expect<seq<Gap, Item>, "expected what is to be excluded">>>> {};
struct Sequence : On<&Syntax::make_sequence, star<Gap, Difference>> {};
struct Choice : On<&Syntax::make_choice, Sequence, star<Gap, one<'|'>, Sequence>> {};

struct Rule : On<&Syntax::end_definition, opt<Number>, On<&Syntax::begin_definition, Name>,
                 Expect<seq<Gap, Definer>, "expected '::=' after the name of the rule">, Choice, opt<Gap, one<';'>>> {};
struct File : seq<Gap, star<Rule, Gap>,
                  Expect<eof, "this is not W3C EBNF: expected a name, a 'string', a [class], '|' or the next rule">> {};

}  // namespace
}  // namespace w3c

Syntax parse_w3c_ebnf(Reading& reading) {
  w3c::Parse parse(reading, Format::ebnf);
  peg::parse_text<w3c::File>(parse);
  w3c::warn_of_other_notations(parse);
  return parse;
}

}  // namespace cyk::expressions
