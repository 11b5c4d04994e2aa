#include "commands/output/info_json.h"

#include <array>

#include "formats/formats.h"

namespace cyk {
namespace {

JsonWriter& write_symbol_names(JsonWriter& json, const Grammar& grammar, std::span<const SymbolId> symbols) {
  for (const SymbolId symbol : symbols) json.value(grammar.name(symbol));
  return json;
}

void write_symbol_list(JsonWriter& json, std::string_view key, const Grammar& grammar,
                       std::span<const SymbolId> symbols) {
  write_symbol_names(json.key(key).begin_array(), grammar, symbols).end_array();
}

void write_lookaheads(JsonWriter& json, const TableSource& source, std::span<const Lookahead> lookaheads) {
  json.key("lookaheads").begin_array();
  for (const Lookahead lookahead : lookaheads) json.value(source.name(lookahead));
  json.end_array();
}

void write_head_and_body(JsonWriter& json, const Grammar& grammar, RuleId id) {
  json.field("head", grammar.name(grammar.rule(id).head));
  write_symbol_list(json, "body", grammar, grammar.rule(id).body);
}

void write_rule_list(JsonWriter& json, const Grammar& grammar) {
  json.key("rules").begin_array();
  for (const RuleId id : grammar.rules()) {
    write_head_and_body(json.begin_object(), grammar, id);
    if (grammar.traits().weighted) json.field("weight", grammar.rule(id).weight);
    json.end_object();
  }
  json.end_array();
}

void write_conflict(JsonWriter& json, const TableSource& source, const Conflict& conflict) {
  constexpr std::array kKindNames{"shift", "reduce", "accept", "expand"};
  json.begin_object();
  if (conflict.state.valid()) {
    json.field("state", conflict.state.value);
  } else {
    json.field("nonterminal", source.grammar.name(conflict.nonterminal));
  }
  json.field("after", input_before(source, conflict).text);
  write_lookaheads(json, source, conflict.lookaheads);
  json.key("actions").begin_array();
  for (const ParserAction& action : conflict.actions) {
    json.begin_object().field("action", kKindNames[static_cast<std::size_t>(action.kind)]);
    if (action.rule.valid()) write_head_and_body(json, source.grammar, action.rule);
    if (action.kind == ParserAction::Kind::shift) json.field("dot", action.dot);
    json.end_object();
  }
  json.end_array().end_object();
}

void write_classes(JsonWriter& json, const Profile& profile) {
  json.key("classes").begin_object();
  json.field("cnf", !profile.outside_cnf.valid()).field("gnf", !profile.outside_gnf.valid());
  json.field("regular", !profile.not_right_linear.valid() || !profile.not_left_linear.valid());
  json.field("right_linear", !profile.not_right_linear.valid()).field("left_linear", !profile.not_left_linear.valid());
  for (const ParserClass& parser : profile.parser_classes()) json.field(parser.key, parser.verdict.member);
  json.end_object().key("parsers").begin_object();
  for (const ParserClass& parser : profile.parser_classes()) {
    json.key(parser.key).begin_object().field("complete", parser.verdict.complete);
    if (parser.verdict.states > 0) json.field("states", parser.verdict.states);
    json.field("conflict_count", parser.verdict.conflicts.cells).key("conflicts").begin_array();
    for (const Conflict& conflict : parser.verdict.conflicts.listed) write_conflict(json, parser.source, conflict);
    json.end_array().end_object();
  }
  json.end_object();
}

}  // namespace

void write_profile(JsonWriter& json, const Profile& profile, TextSink& out, Budget& budget) {
  const Grammar& grammar = profile.grammar();
  json.field("format", format_name(grammar.traits().format)).field("start", grammar.name(grammar.start()));
  write_symbol_list(json, "nonterminals", grammar, profile.nonterminals);
  write_symbol_list(json, "terminals", grammar, profile.terminals);
  write_rule_list(json, grammar);
  json.field("empty", profile.is_empty()).field("finite", profile.finite);
  write_symbol_list(json, "nullable", grammar, profile.nullable);
  write_symbol_list(json, "unreachable", grammar, profile.unreachable);
  write_symbol_list(json, "unproductive", grammar, profile.unproductive);
  write_symbol_list(json, "useless", grammar, profile.useless);
  write_symbol_list(json, "cyclic", grammar, profile.cyclic);
  write_symbol_list(json, "left_recursive", grammar, profile.left_recursive);

  const auto write_by_nonterminal = [&](std::string_view key, const auto& write_value) {
    json.key(key).begin_object();
    for (const SymbolId symbol : profile.nonterminals) {
      budget.poll();
      out.spill();
      json.user_key(grammar.name(symbol));
      write_value(symbol);
    }
    json.end_object();
  };
  const std::string end_marker = profile.source.name(kEndOfInput);
  write_by_nonterminal("shortest", [&](SymbolId symbol) { json.value(profile.shortest(symbol).text); });
  write_by_nonterminal("first", [&](SymbolId symbol) {
    write_symbol_names(json.begin_array(), grammar, profile.first(symbol)).end_array();
  });
  write_by_nonterminal("follow", [&](SymbolId symbol) {
    write_symbol_names(json.begin_array(), grammar, profile.follow(symbol));
    if (profile.can_end_input(symbol)) json.value(end_marker);
    json.end_array();
  });
  json.field("end_marker", end_marker);
  write_classes(json, profile);
}

void write_parse_table(JsonWriter& json, const TableSource& source, const Ll1Table& table) {
  write_rule_list(json, source.grammar);
  json.field("end_marker", source.name(kEndOfInput)).key("table").begin_object();
  const std::vector<Lookahead> columns = table_columns(source);
  for (const Ll1Table::Row& row : table.rows) {
    json.user_key(source.grammar.name(row.nonterminal)).begin_object();
    for (const Lookahead column : columns) {
      if (row.rules[column].empty()) continue;
      json.user_key(source.name(column)).begin_array();
      for (const RuleId rule : row.rules[column]) json.value(rule.value + 1);
      json.end_array();
    }
    json.end_object();
  }
  json.end_object();
}

void write_parse_table(JsonWriter& json, const TableSource& source, const LrTable& table) {
  write_rule_list(json, source.grammar);
  json.field("end_marker", source.name(kEndOfInput)).key("table").begin_array();
  const std::vector<Lookahead> columns = table_columns(source);
  for (const LrTable::Row& row : table.rows) {
    json.begin_object().key("kernel").begin_array();
    for (const LrTable::Item& item : row.kernel) {
      json.begin_object().field("rule", item.rule.valid() ? item.rule.value + 1 : 0).field("dot", item.dot);
      if (!item.lookaheads.empty()) write_lookaheads(json, source, item.lookaheads);
      json.end_object();
    }
    json.end_array().key("actions").begin_object();
    for (const Lookahead column : columns) {
      if (!row.actions[column].empty()) json.user_key(source.name(column)).value(row.actions[column]);
    }
    json.end_object().key("gotos").begin_object();
    for (const auto [symbol, target] : row.gotos) json.user_key(source.grammar.name(symbol)).value(target.value);
    json.end_object().end_object();
  }
  json.end_array();
}

}  // namespace cyk
