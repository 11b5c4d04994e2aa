// Parse trees as pictures and derivations, and all of an input's trees as one forest.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "document/document.h"
#include "forest/chart.h"
#include "input/tree_view.h"

namespace cyk {

// A larger picture could not be read, and is refused.
constexpr std::size_t kMaxFigureNodes = 5000;
// A derivation repeats most of its symbols at each step, so its size is quadratic.
constexpr std::size_t kMaxDerivationSymbols = 1'000'000;
constexpr std::size_t kMaxForestAlternatives = 1000;

// Under the grammar's own names, as a table has them: it keeps a treebank grammar's annotation.
TreeView view_as_written(const Grammar& grammar);

// The nodes and leaves that the view shows.
std::size_t shown_size(const Tree& tree, const Input& input, const TreeView& view);
inline bool is_drawable(const Tree& tree, const Input& input, const TreeView& view) {
  return shown_size(tree, input, view) <= kMaxFigureNodes;
}

// A tree as its view shows it, in preorder. It refers to the grammar and the input.
struct ShownTree {
  struct Node {
    std::string_view text;
    bool is_token = false;
    Mark mark = Mark::none;
    std::size_t parent = 0;
    std::vector<std::size_t> children;
  };
  std::vector<Node> nodes;

  ShownTree() = default;
  // `marks` is empty or has one for each of `tree.rules`, and `token_marks` likewise for each token.
  ShownTree(const Tree& tree, const Input& input, const TreeView& view, std::span<const Mark> marks = {},
            std::span<const Mark> token_marks = {});

  // Appends the next node of the preorder, and gives its number.
  std::size_t add(Node node);
};

TreeFigure tree_figure(const ShownTree& tree);

enum class Side { left, right };

struct Derivation {
  std::vector<std::vector<std::size_t>> forms;  // of nodes, from the root alone to the tokens
  std::vector<std::size_t> rewritten;           // the node that each step replaces
};

Derivation derive(const ShownTree& tree, Side side);
Grid show_derivation(const ShownTree& tree, const Derivation& derivation);

// For an accepted input. A node with several alternatives is marked.
ForestFigure forest_figure(const Chart& chart, const Input& input, Budget& budget);

}  // namespace cyk
