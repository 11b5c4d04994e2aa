// Finds which of many names begin a text.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/hash_index.h"
#include "base/index.h"

namespace cyk {

template <class Id>
class NameTrie {
 public:
  struct Match {
    std::size_t size = 0;
    Id id;  // none if nothing matched
  };

  // The id of the name, which is none until it is assigned. Valid until the next call.
  Id& operator[](std::u32string_view name) {
    NodeId node(0);
    for (const char32_t code_point : name) {
      const NodeId fresh(nodes_.size());
      const NodeId child = children_.intern(hash(node, code_point), fresh, is_child(node, code_point));
      if (child == fresh) nodes_.push_back({node, code_point, {}});
      node = child;
    }
    return nodes_[node].id;
  }

  // The longest name that begins `text` and for whose size `fits` holds.
  template <class Fits>
  Match longest(std::u32string_view text, Fits fits) const {
    Match match;
    NodeId node(0);
    for (std::size_t i = 0; i < text.size(); ++i) {
      node = children_.find(hash(node, text[i]), is_child(node, text[i]));
      if (!node.valid()) break;
      if (nodes_[node].id.valid() && fits(i + 1)) match = {i + 1, nodes_[node].id};
    }
    return match;
  }
  Match longest(std::u32string_view text) const {
    return longest(text, [](std::size_t) { return true; });
  }
  Id find(std::u32string_view name) const {
    return longest(name, [&](std::size_t size) { return size == name.size(); }).id;
  }

 private:
  using NodeId = Index<struct TrieNodeTag>;
  struct Node {
    NodeId parent;
    char32_t code_point = 0;
    Id id;
  };

  static std::uint64_t hash(NodeId parent, char32_t code_point) {
    return hash_mix(std::uint64_t{parent.value} << 32, code_point);
  }
  auto is_child(NodeId parent, char32_t code_point) const {
    return [=, this](NodeId node) { return nodes_[node].parent == parent && nodes_[node].code_point == code_point; };
  }

  IndexVector<NodeId, Node> nodes_ = IndexVector<NodeId, Node>(1);
  HashIndex<NodeId> children_;
};

}  // namespace cyk
