#include "learning/treebank.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace cyk {
namespace {

constexpr std::string_view kEmptyElement = "-NONE-";
// Lines between trees: comments, the Penn Treebank's copyright banners, and the Chinese Treebank's markup.
constexpr std::array<std::string_view, 5> kSkippedLines{"#", ";", "%", "*x*", "<"};

// NP-SBJ-1 and NP=2 are NP. -LRB- is itself.
std::string_view without_function_tags(std::string_view label) {
  return label.starts_with('-') ? label : label.substr(0, label.find_first_of("-=", 1));
}

bool is_wrapper_label(std::string_view label) { return label.empty() || label == "TOP" || label == "ROOT"; }

}  // namespace

bool TreebankTree::is_wrapper(std::size_t node) const {
  return !nodes[node].is_word && is_wrapper_label(nodes[node].label) && node + nodes[node].size == nodes.size() &&
         (node == 0 || (node == 1 && nodes[0].label.empty()));
}

TreebankReader::TreebankReader(const Source& source)
    : source_{source.name, without_byte_order_mark(source.text), source.first_line} {
  require_utf8(source_, Fault::file);
}

void TreebankReader::fail(std::size_t offset, std::string message) const {
  throw Error(Fault::file, std::move(message), source_.place_at(offset));
}

bool TreebankReader::find_tree() {
  const std::string_view text = source_.text;
  while ((at_ = find_space(text, at_, false)) < text.size()) {
    const std::string_view rest = text.substr(at_);
    if (rest.front() == '(') return true;
    if (rest.front() == ')') fail(at_, "this ')' closes nothing; a bracket that is a word is written -RRB-");
    if (rest.starts_with(kByteOrderMark)) {  // where files were joined
      at_ += kByteOrderMark.size();
    } else if (std::ranges::any_of(kSkippedLines, [&](std::string_view mark) { return rest.starts_with(mark); })) {
      at_ = std::min(text.find('\n', at_), text.size());
    } else {
      fail(at_, "expected a tree such as (S (NP (PRP She)) (VP (VBZ runs))); a comment line starts with #");
    }
  }
  return false;
}

std::string_view TreebankReader::read_atom() {
  const std::string_view text = source_.text;
  const std::size_t begin = at_;
  while (at_ < text.size() && text[at_] != '(' && text[at_] != ')') {
    const auto [code_point, size] = decode(text, at_);
    if (is_space(code_point)) break;
    at_ += size;
  }
  return text.substr(begin, at_ - begin);
}

void TreebankReader::open_node(TreebankTree& tree) {
  const std::size_t offset = at_;
  at_ = find_space(source_.text, at_ + 1, false);
  const std::string_view full_label = read_atom();
  const std::string_view label = without_function_tags(full_label);
  if (label.empty() && !open_.empty() && !tree.nodes[open_.back()].label.empty()) {
    fail(offset, "this bracket has no label; a ')' may be missing before it, and a bracket that is a word is -LRB-");
  }
  open_.push_back(static_cast<std::uint32_t>(tree.nodes.size()));
  tree.nodes.push_back({.label = label, .first_word = words_, .offset = offset, .full_label = full_label});
}

void TreebankReader::close_node(TreebankTree& tree) {
  ++at_;
  const std::uint32_t index = open_.back();
  open_.pop_back();
  TreebankTree::Node& node = tree.nodes[index];
  if (node.label == kEmptyElement) words_ = node.first_word;
  node.end_word = words_;
  const bool is_empty = node.first_word == node.end_word;
  node.size = is_empty ? 1 : static_cast<std::uint32_t>(tree.nodes.size()) - index;
  if (is_empty) tree.nodes.resize(std::max<std::size_t>(index, 1));
}

bool TreebankReader::next(TreebankTree& tree) {
  if (!find_tree()) return false;
  const std::string_view text = source_.text;
  tree.nodes.clear();
  words_ = 0;
  open_node(tree);
  while (!open_.empty()) {
    at_ = find_space(text, at_, false);
    if (at_ == text.size()) fail(tree.nodes.front().offset, "this tree is never closed: a ')' is missing");
    if (text[at_] == '(') {
      open_node(tree);
    } else if (text[at_] == ')') {
      close_node(tree);
    } else {
      const std::size_t offset = at_;
      tree.nodes.push_back({read_atom(), true, 1, words_, words_ + 1, offset});
      ++words_;
    }
  }
  return true;
}

}  // namespace cyk
