#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/large_vector.h"
#include "bridge.h"
#include "report/brackets.h"
#include "report/render.h"
#include "teaching/show_trees.h"

namespace cyk::v1 {

// Nodes and leaves in preorder, so that a subtree is a run of them.
struct Tree::Data {
  struct Entry {
    std::uint64_t label_begin;
    std::uint32_t label_size : 31;
    std::uint32_t is_leaf : 1;
    std::uint32_t subtree_size;  // itself included
    Position start;
    Position end;
  };
  static_assert(std::has_unique_object_representations_v<Entry>, "entries are serialized as they lie in memory");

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
  std::vector<double> log_probs;  // for each entry; none without weights
  std::string labels;
  bool of_characters = false;
};

namespace {

// The visitor of `walk_view` that makes a public tree.
class Flattener {
 public:
  Flattener(Tree::Data& data, const TreeView& view, bool weighted) : data_(data), view_(view), weighted_(weighted) {}

  void open(SymbolId symbol, Position start) {
    const std::string_view label = view_.labels[symbol];
    KnownLabel& known = known_labels_[symbol.value % known_labels_.size()];
    if (known.symbol != symbol) known = {symbol, store(label)};
    path_.push_back(data_.entries.size());
    add({known.begin, static_cast<std::uint32_t>(label.size()), false, 1, start, start});
  }

  void text(std::string_view leaf, Position start, Position end) {
    add({store(leaf), static_cast<std::uint32_t>(leaf.size()), true, 1, start, end});
  }

  void weigh(double weight) {
    if (weighted_) data_.log_probs[path_.back()] += std::log(weight);
  }

  void close(Position end) {
    const std::size_t node = path_.back();
    path_.pop_back();
    data_.entries[node].end = end;
    data_.entries[node].subtree_size = static_cast<std::uint32_t>(data_.entries.size() - node);
    if (weighted_ && !path_.empty()) data_.log_probs[path_.back()] += data_.log_probs[node];
  }

 private:
  struct KnownLabel {
    SymbolId symbol;
    std::size_t begin = 0;
  };

  std::size_t store(std::string_view label) { return data_.labels.append(label).size() - label.size(); }

  void add(Tree::Data::Entry entry) {
    make_room_for(data_.entries, 1);
    data_.entries.push_back(entry);
    if (weighted_) data_.log_probs.push_back(0);
  }

  Tree::Data& data_;
  const TreeView& view_;
  bool weighted_;
  std::vector<std::size_t> path_;
  // A table of all symbols would cost a small tree more than its labels do.
  std::array<KnownLabel, 64> known_labels_;
};

struct SerialHeader {
  std::uint64_t entry_count;
  std::uint32_t weighted;
  std::uint32_t of_characters;
};

template <class T>
void append_bytes(std::string& bytes, std::span<const T> values) {
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

void require_sound(bool holds) {
  if (!holds) throw publish(cyk::Error(Fault::input, "the serialized tree is damaged"));
}

template <class T>
std::vector<T> take_values(std::string_view& bytes, std::uint64_t count) {
  require_sound(count > 0 && count <= bytes.size() / sizeof(T));
  std::vector<T> values;
  reserve_large(values, count);
  values.resize(count);
  std::memcpy(values.data(), bytes.data(), count * sizeof(T));
  bytes.remove_prefix(count * sizeof(T));
  return values;
}

}  // namespace

Tree publish(const cyk::Tree& tree, const cyk::Input& input, const TreeView& view) {
  const GrammarTraits& traits = input.alphabet().grammar().traits();
  auto data = std::make_shared<Tree::Data>();
  data->of_characters = traits.over_char_sets();
  // Most trees have no more leaves than nodes.
  if (!view.joins_text) reserve_large(data->entries, 2 * tree.rules.size());
  walk_view(tree, input, view, Flattener(*data, view, traits.weighted));
  return {std::move(data), 0};
}

bool Tree::is_leaf() const { return data_->entries[node_].is_leaf != 0; }
std::string_view Tree::label() const { return data_->label(data_->entries[node_]); }
std::size_t Tree::start() const { return data_->entries[node_].start; }
std::size_t Tree::end() const { return data_->entries[node_].end; }

std::optional<double> Tree::log_prob() const {
  return data_->log_probs.empty() ? std::nullopt : std::optional(data_->log_probs[node_]);
}

std::vector<Tree> Tree::children() const {
  const auto after = [&](std::size_t entry) { return entry + data_->entries[entry].subtree_size; };
  std::size_t count = 0;
  for (std::size_t child = node_ + 1; child < after(node_); child = after(child)) ++count;
  std::vector<Tree> children;
  children.reserve(count);
  for (std::size_t child = node_ + 1; child < after(node_); child = after(child)) children.emplace_back(data_, child);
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
    ShownTree shown;
    const auto enter = [&](const Data::Entry& entry, std::size_t parent) {
      shown.add({.text = data_->label(entry), .is_token = entry.is_leaf != 0, .parent = parent});
    };
    data_->walk(node_, enter, [] {});
    return cyk::render(Document().add(Figure{tree_figure(shown)}), output_format_named(format));
  });
}

std::string Tree::serialize() const {
  std::span<const Data::Entry> run = data_->subtree(node_);
  std::string_view labels = data_->labels;
  // A subtree takes only its own labels along.
  Data part;
  if (node_ != 0) {
    for (const Data::Entry& entry : run) {
      part.entries.emplace_back(entry).label_begin = part.labels.size();
      part.labels += data_->label(entry);
    }
    run = part.entries;
    labels = part.labels;
  }
  const bool weighted = !data_->log_probs.empty();
  const SerialHeader header{run.size(), weighted, data_->of_characters};
  std::string bytes;
  bytes.reserve(sizeof header + run.size_bytes() + (weighted ? run.size() * sizeof(double) : 0) + labels.size());
  append_bytes(bytes, std::span(&header, 1));
  append_bytes(bytes, run);
  if (weighted) append_bytes(bytes, std::span(data_->log_probs).subspan(node_, run.size()));
  return std::move(bytes.append(labels));
}

Tree Tree::deserialize(std::string_view bytes) {
  const SerialHeader header = take_values<SerialHeader>(bytes, 1).front();
  auto data = std::make_shared<Data>();
  data->of_characters = header.of_characters != 0;
  data->entries = take_values<Data::Entry>(bytes, header.entry_count);
  if (header.weighted != 0) data->log_probs = take_values<double>(bytes, header.entry_count);
  data->labels = bytes;
  for (std::size_t remaining = data->entries.size(); const Data::Entry& entry : data->entries) {
    require_sound(entry.subtree_size > 0 && entry.subtree_size <= remaining-- && entry.label_begin <= bytes.size());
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
