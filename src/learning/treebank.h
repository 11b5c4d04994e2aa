// Reads bracketed trees as treebanks ship them: over any number of lines, with or without an outer bracket.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace cyk {

// Flat, in preorder, with views into the text that was read. Labels have lost their function tags and indices, and
// empty elements are gone with the nodes that covered nothing else. The root stays, even without words.
struct TreebankTree {
  struct Node {
    std::string_view label;  // or the word
    bool is_word = false;
    std::uint32_t size = 1;  // the nodes of its subtree
    std::uint32_t first_word = 0;
    std::uint32_t end_word = 0;
    std::size_t offset = 0;       // in the text
    std::string_view full_label;  // with its function tags
  };
  std::vector<Node> nodes;

  bool is_tag(std::size_t node) const { return nodes[node].size == 2 && nodes[node + 1].is_word; }
  // Whether it only wraps the sentence: TOP, ROOT or no label at the top.
  bool is_wrapper(std::size_t node) const;
};

// It refers to the source's name and text.
class TreebankReader {
 public:
  explicit TreebankReader(const Source& source);

  // False after the last tree. Throws an Error with the place of a fault.
  bool next(TreebankTree& tree);
  const Source& source() const { return source_; }
  [[noreturn]] void fail(std::size_t offset, std::string message) const;

 private:
  bool find_tree();
  std::string_view read_atom();
  void open_node(TreebankTree& tree);
  void close_node(TreebankTree& tree);

  Source source_;
  std::size_t at_ = 0;
  std::vector<std::uint32_t> open_;
  std::uint32_t words_ = 0;
};

}  // namespace cyk
