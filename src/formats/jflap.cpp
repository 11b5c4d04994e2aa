// Reads and writes the XML of JFLAP 7. Every character is a symbol, and the capitals are the nonterminals.
#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "base/text.h"
#include "formats/readers.h"
#include "formats/writers.h"

namespace cyk {
namespace {

constexpr std::string_view kJflapVariables = "SABCDEFGHIJKLMNOPQRTUVWXYZ";

bool is_jflap_empty_word(std::string_view right) { return right == "λ" || right == "ε"; }

void skip_xml_comments(Reading& reading) {
  const std::string_view text = reading.text();
  for (std::size_t begin = 0, end = 0; (begin = text.find("<!--", end)) != std::string_view::npos;) {
    end = std::min(text.find("-->", begin), text.size());
    reading.skip_comment(begin, end);
  }
  reading.require_utf8_outside_comments();
}

std::size_t offset_of(pugi::xml_node node) {
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(node.offset_debug(), 0));
}

void read_production(Reading& reading, pugi::xml_node production, GrammarBuilder& builder) {
  const std::string_view left = trim(production.child_value("left"));
  const std::string_view right = production.child_value("right");
  if (production.child("left").empty())
    reading.fail(offset_of(production), "this production has no <left>; only the files of JFLAP 7 are read");
  if (valid_utf8_length(left) < left.size() || valid_utf8_length(right) < right.size()) {
    reading.fail(offset_of(production), "this production refers to a character that does not exist");
  }
  if (left.empty() && right.empty()) return;
  if (count_code_points(left) != 1 || !is_upper(decode(left).code_point)) {
    reading.fail(offset_of(production.child("left")),
                 fmt::format("{} is not one capital, so this rule is not context-free", quote(left)));
  }
  if (right.find_first_of("| \t\n") != std::string_view::npos) {
    reading.warn(offset_of(production.child("right")), "in JFLAP every character is a symbol, blanks and '|' included");
  }
  const SymbolId head = builder.nonterminal(left);
  std::vector<SymbolId> body;
  for (const char32_t symbol : to_code_points(is_jflap_empty_word(right) ? "" : right)) {
    body.push_back(is_upper(symbol) ? builder.nonterminal(to_utf8(symbol)) : builder.terminal(CharSet(symbol)));
  }
  builder.add_rule(head, body);
}

[[noreturn]] void fail_for_jflap(const std::string& reason) {
  throw Error(Fault::usage, "JFLAP cannot express this grammar: " + reason);
}

// A name that is one capital stays. Any other gets its initial if that is free, or else the first free capital.
IndexVector<SymbolId, std::string> jflap_variables(const Grammar& grammar, const std::vector<SymbolId>& heads) {
  IndexVector<SymbolId, std::string> variables(grammar.symbol_count());
  std::string free(kJflapVariables);
  const auto claim = [&](SymbolId head, char letter) {
    if (variables[head].empty() && std::erase(free, letter) > 0) variables[head] = letter;
  };
  for (const SymbolId head : heads) {
    const std::string& name = grammar.name(head);
    if (count_code_points(name) != 1 || !is_upper(decode(name).code_point)) continue;
    variables[head] = name;
    std::erase(free, name.front());
  }
  for (const SymbolId head : heads) claim(head, static_cast<char>(grammar.name(head).front() & ~' '));
  for (const SymbolId head : heads) {
    if (variables[head].empty() && free.empty())
      fail_for_jflap(fmt::format("it has {} nonterminals, and there are 26 capitals", heads.size()));
    if (!free.empty()) claim(head, free.front());
  }
  return variables;
}

std::string jflap_right_side(const Grammar& grammar, const IndexVector<SymbolId, std::string>& variables,
                             const Rule& rule) {
  std::string right;
  for (const SymbolId symbol : rule.body) {
    const std::string& name = grammar.name(symbol);
    if (grammar.is_terminal(symbol)) {
      const char32_t first = decode(name).code_point;
      if (count_code_points(name) != 1 || is_upper(first) || is_control(first) ||
          (rule.body.size() == 1 && is_jflap_empty_word(name))) {
        fail_for_jflap(fmt::format("a terminal must be one character that is no capital, and {} is not", quote(name)));
      }
    }
    right += grammar.is_terminal(symbol) ? name : variables[symbol];
  }
  return right;
}

}  // namespace

Grammar read_jflap(Reading& reading) {
  skip_xml_comments(reading);
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(reading.text().data(), reading.text().size(),
                           pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
  if (!result)
    reading.fail(std::min(static_cast<std::size_t>(result.offset), reading.text().size()),
                 "this is not XML: " + to_lower(result.description()));
  const pugi::xml_node structure = document.child("structure");
  if (const std::string_view type = trim(structure.child_value("type")); type != "grammar") {
    reading.fail(offset_of(structure.child("type")),
                 type.empty()
                     ? "this is not a file of JFLAP 7: it has no <structure> with a <type>"
                     : fmt::format("this JFLAP file holds {}, not a grammar; convert it to one in JFLAP", quote(type)));
  }
  GrammarBuilder builder({Format::jflap, Tokenization::code_points});
  for (const pugi::xml_node production : structure.children("production"))
    read_production(reading, production, builder);
  return reading.finish(std::move(builder));
}

std::string write_jflap(const Grammar& source) {
  const Grammar grammar = with_rules_for_all(with_sets_listed(source, Format::jflap));
  const std::vector<SymbolId> heads = nonterminals_in_order(grammar);
  const IndexVector<SymbolId, std::string> variables = jflap_variables(grammar, heads);
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  pugi::xml_node structure = document.append_child("structure");
  structure.append_child("type").text() = "grammar";
  const auto remark = [&](const std::string& text) {
    structure.append_child(pugi::node_comment).set_value(text.c_str());
  };
  if (grammar.traits().weighted) remark("The weights are left out, since this format has none.");
  for (const SymbolId head : heads) {
    if (variables[head] != grammar.name(head))
      remark(fmt::format("{} stands for {}.", variables[head], printable(grammar.name(head))));
    for (const RuleId id : grammar.rules_of(head)) {
      pugi::xml_node production = structure.append_child("production");
      production.append_child("left").text() = variables[head].c_str();
      pugi::xml_node right = production.append_child("right");
      if (const Rule rule = grammar.rule(id); !rule.body.empty())
        right.text() = jflap_right_side(grammar, variables, rule).c_str();
    }
  }
  std::ostringstream text;
  document.save(text);
  return text.str();
}

}  // namespace cyk
