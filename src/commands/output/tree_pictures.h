// What `cyk parse` shows of a tree beyond its brackets: a drawing, a derivation, and the tree that it becomes in CNF.
#pragma once

#include <optional>

#include "commands/framework/context.h"
#include "teaching/show_trees.h"
#include "transform/cnf.h"

namespace cyk {

class TreePictures {
 public:
  // It refers to all its arguments.
  TreePictures(Context& context, const Grammar& grammar, const TreeView& view);

  // Whether the options ask for a document in place of brackets.
  bool wanted() const { return draws_ || side_; }
  // `number` counts the input's trees from 1. A refusal names it, and so does the caption of one among several.
  Document show(const Tree& tree, std::uint64_t number, const Input& input, bool among_several) const;
  // For a person at a terminal: the drawing, if the tree is small.
  Document glance(const Tree& tree, const Input& input) const;
  // The fields `derivation` and `cnf_tree`, where they were asked for.
  void write_json(const Tree& tree, std::uint64_t number, const Input& input, JsonWriter& json, TextSink& out) const;

 private:
  // The input again, in the letters of the converted grammar.
  template <class Use>
  void with_cnf_tree(const Tree& tree, const Input& input, Use use) const;

  const TreeView& view_;
  bool draws_;
  std::optional<Side> side_;
  std::optional<CnfConversion> conversion_;
  std::optional<Alphabet> cnf_alphabet_;
  std::optional<TreeView> cnf_view_;
};

}  // namespace cyk
