// Writes the XML of JFLAP 7. Every character is a symbol, and the capitals are the nonterminals.
#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "formats/writers.h"

namespace cyk {
namespace {

constexpr std::string_view kJflapVariables = "SABCDEFGHIJKLMNOPQRTUVWXYZ";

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
          (rule.body.size() == 1 && (name == "λ" || name == "ε"))) {
        fail_for_jflap(fmt::format("a terminal must be one character that is no capital, and {} is not", quote(name)));
      }
    }
    right += grammar.is_terminal(symbol) ? name : variables[symbol];
  }
  return right;
}

}  // namespace

void write_jflap(const Grammar& grammar, TextSink& out) {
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
  out.text() += text.str();
}

}  // namespace cyk
