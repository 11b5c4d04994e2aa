#include "commands/grammar_output.h"

#include "teaching/show.h"

namespace cyk {

Option target_format_option() {
  return {"to",
          Option::Kind::text,
          "FORMAT",
          "The format to write the grammar in, if the extension of --output does not say",
          {"textbook", "nltk", "abnf", "gbnf", "jflap"}};
}

std::string grammar_text(const Context& context, const Grammar& grammar) {
  if (const auto name = context.arguments().text("to")) return write_grammar(grammar, *format_named(*name));
  const std::string path = context.arguments().text("output").value_or("");
  const Format named = detect_format({path, ""});
  const Format format = named == Format::textbook ? printing_format(grammar) : named;
  std::string text = write_grammar(grammar, format);
  // A .cfg file that quotes a symbol will be read as NLTK's.
  if (format == Format::textbook && detect_format({path, text}) == Format::nltk)
    return write_grammar(grammar, Format::nltk);
  return text;
}

void print_grammar(Context& context, const Grammar& grammar, std::string_view title) {
  if (context.wants_json()) {
    context.reply().json([&](JsonWriter& json) { json.field("grammar", grammar_text(context, grammar)); });
  } else if (context.format() == OutputFormat::text) {
    context.reply().out().text() += grammar_text(context, grammar);
  } else {
    Document document{.title = std::string(title)};
    grammar.rule_count() == 0 ? document.paragraph("The language is empty.") : document.add(show_grammar(grammar));
    context.reply().show(std::move(document));
  }
}

}  // namespace cyk
