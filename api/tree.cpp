#include <algorithm>
#include <cmath>
#include <cstring>

#include "bridge.h"
#include "report/brackets.h"
#include "report/render.h"

namespace cyk::v1 {

// Nodes and leaves in preorder, so that a subtree is a run of them.
struct Tree::Data {
  struct Entry {
    std::uint64_t label_begin;
    std::uint32_t label_size;
    std::uint32_t subtree_size;  // itself included
    Position start;
    Position end;
    std::uint32_t is_leaf;
    double log_prob;  // not a number without weights
  };
  struct Header {
    std::uint64_t entry_count;
    std::uint64_t of_characters;
  };

  std::string_view label(const Entry& entry) const {
    return std::string_view(labels).substr(entry.label_begin, entry.label_size);
  }
  std::span<const Entry> subtree(std::size_t root) const {
    return std::span(entries).subspan(root, entries[root].subtree_size);
  }

  // Calls `enter(entry, parent)` for each entry under `root`, numbered from it, and `leave()` at the end of each node.
  template <class Enter, class Leave>
  void walk(std::size_t root, Enter enter, Leave leave) const {
    const std::span<const Entry> run = subtree(root);
    std::vector<std::size_t> path;
    for (std::size_t i = 0; i < run.size(); ++i) {
      enter(run[i], path.empty() ? 0 : path.back());
      if (run[i].is_leaf == 0) path.push_back(i);
      for (; !path.empty() && path.back() + run[path.back()].subtree_size == i + 1; path.pop_back()) leave();
    }
  }

  std::vector<Entry> entries;
  std::string labels;
  bool of_characters = false;
};

Tree publish(const cyk::Tree& tree, const cyk::Input& input, const TreeView& view) {
  struct Flattener {
    void open(SymbolId symbol, Position start) {
      path.push_back(data.entries.size());
      add(view.labels[symbol], start, start, false);
    }
    void text(std::string_view leaf, Position start, Position end) { add(leaf, start, end, true); }
    void weigh(double weight) { data.entries[path.back()].log_prob += std::log(weight); }
    void close(Position end) {
      Tree::Data::Entry& node = data.entries[path.back()];
      node.end = end;
      node.subtree_size = static_cast<std::uint32_t>(data.entries.size() - path.back());
      path.pop_back();
      if (!path.empty()) data.entries[path.back()].log_prob += node.log_prob;
    }
    void add(std::string_view label, Position start, Position end, bool is_leaf) {
      data.entries.push_back(
          {data.labels.size(), static_cast<std::uint32_t>(label.size()), 1, start, end, is_leaf, log_of_one});
      data.labels += label;
    }

    Tree::Data& data;
    const TreeView& view;
    double log_of_one;
    std::vector<std::size_t> path;
  };
  const GrammarTraits& traits = input.alphabet().grammar().traits();
  auto data = std::make_shared<Tree::Data>();
  data->of_characters = traits.over_char_sets();
  walk_view(tree, input, view, Flattener{*data, view, traits.weighted ? 0 : std::nan("")});
  return {std::move(data), 0};
}

bool Tree::is_leaf() const { return data_->entries[node_].is_leaf != 0; }
std::string_view Tree::label() const { return data_->label(data_->entries[node_]); }
std::size_t Tree::start() const { return data_->entries[node_].start; }
std::size_t Tree::end() const { return data_->entries[node_].end; }

std::optional<double> Tree::log_prob() const {
  const double value = data_->entries[node_].log_prob;
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

std::vector<Tree> Tree::children() const {
  std::vector<Tree> children;
  const std::size_t last = node_ + data_->entries[node_].subtree_size;
  for (std::size_t child = node_ + 1; child < last; child += data_->entries[child].subtree_size)
    children.emplace_back(data_, child);
  return children;
}

std::vector<std::string_view> Tree::leaves() const {
  std::vector<std::string_view> leaves;
  for (const Data::Entry& entry : data_->subtree(node_)) {
    if (entry.is_leaf != 0) leaves.push_back(data_->label(entry));
  }
  return leaves;
}

std::string Tree::to_string() const {
  std::string text;
  const auto enter = [&](const Data::Entry& entry, std::size_t) {
    if (!text.empty()) text += ' ';
    if (entry.is_leaf == 0) text += '(';
    append_atom(text, data_->label(entry), entry.is_leaf != 0 && data_->of_characters);
  };
  data_->walk(node_, enter, [&] { text += ')'; });
  return text;
}

std::string Tree::render(const std::string& format) const {
  return guarded([&] {
    TreeFigure figure;
    const auto enter = [&](const Data::Entry& entry, std::size_t parent) {
      const bool is_token = entry.is_leaf != 0;
      figure.nodes.push_back(
          {{std::string(data_->label(entry)), is_token ? Style::terminal : Style::nonterminal}, parent, is_token});
    };
    data_->walk(node_, enter, [] {});
    return cyk::render(Document().add(Figure{std::move(figure)}), output_format_named(format));
  });
}

std::string Tree::serialize() const {
  const std::span<const Data::Entry> run = data_->subtree(node_);
  const Data::Header header{run.size(), data_->of_characters};
  std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
  std::string labels;
  for (Data::Entry entry : run) {
    const std::string_view label = data_->label(entry);
    entry.label_begin = labels.size();
    labels += label;
    bytes.append(reinterpret_cast<const char*>(&entry), sizeof entry);
  }
  return bytes + labels;
}

Tree Tree::deserialize(std::string_view bytes) {
  const auto require = [](bool holds) {
    if (!holds) throw publish(cyk::Error(Fault::input, "the serialized tree is damaged"));
  };
  Data::Header header{};
  require(bytes.size() >= sizeof header);
  std::memcpy(&header, bytes.data(), sizeof header);
  bytes.remove_prefix(sizeof header);
  require(header.entry_count > 0 && header.entry_count <= bytes.size() / sizeof(Data::Entry));

  auto data = std::make_shared<Data>();
  data->of_characters = header.of_characters != 0;
  data->entries.resize(header.entry_count);
  std::memcpy(data->entries.data(), bytes.data(), header.entry_count * sizeof(Data::Entry));
  data->labels = bytes.substr(header.entry_count * sizeof(Data::Entry));
  for (std::size_t remaining = data->entries.size(); const Data::Entry& entry : data->entries) {
    require(entry.subtree_size > 0 && entry.subtree_size <= remaining-- && entry.label_begin <= data->labels.size());
  }
  return {std::move(data), 0};
}

bool Tree::operator==(const Tree& other) const {
  return std::ranges::equal(
      data_->subtree(node_), other.data_->subtree(other.node_), [&](const auto& mine, const auto& theirs) {
        return mine.subtree_size == theirs.subtree_size && mine.start == theirs.start && mine.end == theirs.end &&
               mine.is_leaf == theirs.is_leaf && data_->label(mine) == other.data_->label(theirs);
      });
}

}  // namespace cyk::v1
