#include "report/brackets.h"

#include <fmt/core.h>

#include <utility>

namespace cyk {
namespace {

constexpr char32_t kBlankSign = U'␣';

}  // namespace

// Words keep their backslashes, as in a treebank's 1\/2. Among characters, an escape must be told from a backslash.
void append_atom(std::string& out, std::string_view text, bool of_characters) {
  for (std::size_t at = 0; at < text.size();) {
    const auto [code_point, size] = decode(text, at);
    if (code_point > ')' && code_point < 0x7F && code_point != '\\') {
      out += text[at];
    } else if (code_point == '(' || code_point == ')') {
      out += code_point == '(' ? "-LRB-" : "-RRB-";
    } else if (code_point == ' ') {
      out += "␣";
    } else if (code_point == '\\' && of_characters) {
      out += "\\\\";
    } else if (size > 1 && (is_space(code_point) || (code_point == kBlankSign && of_characters))) {
      out += fmt::format("\\u{:04X}", static_cast<unsigned>(code_point));
    } else {
      out += printable(text.substr(at, size));
    }
    at += size;
  }
}

void write_brackets(const Tree& tree, const Input& input, const TreeView& view, TextSink& out) {
  struct Printer {
    void open(SymbolId symbol, Position) {
      out.spill();
      out.text() += std::exchange(at_root, false) ? "(" : " (";
      append_atom(out.text(), view.labels[symbol], false);
    }
    void text(std::string_view leaf, Position, Position) {
      out.spill();
      out.text() += ' ';
      append_atom(out.text(), leaf, of_characters);
    }
    void close(Position) { out.text() += ')'; }

    const TreeView& view;
    TextSink& out;
    bool of_characters;
    bool at_root = true;
  };
  walk_view(tree, input, view, Printer{view, out, input.alphabet().grammar().traits().over_char_sets()});
}

void write_tree_json(const Tree& tree, const Input& input, const TreeView& view, JsonWriter& json, TextSink& out) {
  struct Printer {
    void open(SymbolId symbol, Position start) {
      json.begin_object().field("symbol", view.labels[symbol]).field("start", start).key("children").begin_array();
      out.spill();
    }
    void text(std::string_view leaf, Position start, Position end) {
      json.begin_object().field("text", leaf).field("start", start).field("end", end).end_object();
      out.spill();
    }
    void close(Position end) { json.end_array().field("end", end).end_object(); }

    const TreeView& view;
    JsonWriter& json;
    TextSink& out;
  };
  walk_view(tree, input, view, Printer{view, json, out});
}

}  // namespace cyk
