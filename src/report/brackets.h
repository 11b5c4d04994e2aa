// Trees on one line: in brackets, as treebanks have them, or as JSON.
#pragma once

#include "base/json.h"
#include "base/text_sink.h"
#include "input/tree_view.h"

namespace cyk {

// A bracket in a label or a leaf becomes -LRB- or -RRB-, a blank becomes ␣, and other white space an escape such as
// \n, so that any treebank reader finds the same shape. It writes no line end.
void write_brackets(const Tree& tree, const Input& input, const TreeView& view, TextSink& out);

// The start symbol over each token under its tag, or under X if there are no tags.
void write_flat_brackets(const Input& input, std::span<const std::string_view> tags, std::string& out);

// One label or leaf, escaped in that way.
void append_atom(std::string& out, std::string_view text, bool of_characters);

// `json` writes to `out`.
void write_tree_json(const Tree& tree, const Input& input, const TreeView& view, JsonWriter& json, TextSink& out);

}  // namespace cyk
