#include "learning/lexicon.h"

#include "input/treebank_marks.h"
#include "input/word_classes.h"

namespace cyk {
namespace {

using TagCounts = std::map<SymbolId, double>;

// A narrower class needs this many occurrences, or its words stay in the broader one.
constexpr double kLeastClassCount = 20;
// Each class gets this many more, tagged as the next broader class is.
constexpr double kBorrowedCount = 1;
// How many of a word's occurrences are spread over all the annotations of its tag, in proportion to their use.
constexpr double kPooledCount = 2;
// A share smaller than this would only make the grammar larger.
constexpr double kLeastShare = 0.01;

double total_of(const TagCounts& counts) {
  double total = 0;
  for (const auto& [tag, count] : counts) total += count;
  return total;
}

void add_counts(TagCounts& sum, const TagCounts& more, double factor = 1) {
  for (const auto& [tag, count] : more) sum[tag] += count * factor;
}

// The counts of each class that is kept.
std::map<std::string, TagCounts> gather_classes(
    const std::vector<std::pair<std::string_view, const TagCounts*>>& rare) {
  std::map<std::string, TagCounts> within;  // those of narrower classes included
  for (const auto& [word, counts] : rare) {
    for (const std::string& name : classes_of_word(word)) add_counts(within[name], *counts);
  }
  std::map<std::string, TagCounts> classes;
  for (const auto& [word, counts] : rare) {
    const std::vector<std::string> names = classes_of_word(word);
    std::size_t kept = 0;
    for (; kept < names.size() && (kept == 0 || total_of(within[names[kept]]) >= kLeastClassCount); ++kept) {
      if (classes.contains(names[kept])) continue;
      const TagCounts& broader = within[names[kept == 0 ? 0 : kept - 1]];
      add_counts(classes[names[kept]], broader, kBorrowedCount / total_of(broader));
    }
    add_counts(classes[names[kept - 1]], *counts);
  }
  return classes;
}

// Spreads a word's counts over the annotations of each of its tags, since few words were seen under every parent.
class TagPool {
 public:
  TagPool(const Grammar& grammar, const TagCounts& totals) : grammar_(grammar) {
    for (const auto& [tag, count] : totals) variants_[without_annotation(grammar.name(tag))][tag] = count;
  }

  TagCounts smooth(const TagCounts& counts) const {
    std::map<std::string_view, TagCounts> by_tag;
    for (const auto& [tag, count] : counts) by_tag[without_annotation(grammar_.name(tag))][tag] = count;
    TagCounts smoothed;
    for (const auto& [name, seen] : by_tag) {
      const TagCounts& variants = variants_.at(name);
      const double total = total_of(seen);
      const double kept = total / (total + kPooledCount);
      add_counts(smoothed, seen, kept);
      const double factor = total * (1 - kept) / total_of(variants);
      for (const auto& [tag, count] : variants) {
        if (count * factor >= kLeastShare) smoothed[tag] += count * factor;
      }
    }
    return smoothed;
  }

 private:
  const Grammar& grammar_;
  std::map<std::string_view, TagCounts> variants_;
};

}  // namespace

void Lexicon::add(SymbolId tag, std::string_view word) {
  constexpr std::uint64_t kBytesPerWord = 1000;  // with its share of the rules
  const WordId fresh(entries_.size());
  const WordId id = ids_.intern(hash_text(word), fresh, [&](WordId known) { return entries_[known].word == word; });
  if (id == fresh) {
    entries_.push_back({std::string(word)});
    bytes_ += kBytesPerWord + 4 * word.size();
  }
  ++entries_[id].counts[tag];
}

std::vector<std::string> Lexicon::add_rules(GrammarBuilder& builder, std::size_t min_count, bool pools_tags) const {
  TagCounts totals;
  for (const Entry& entry : entries_) add_counts(totals, entry.counts);
  // A copy, since the builder's names move as it grows.
  const Grammar tags = builder.so_far();
  const TagPool pool(tags, totals);
  const auto add_word = [&](std::string_view word, const TagCounts& counts) {
    const SymbolId terminal = builder.terminal(word);
    for (const auto& [tag, count] : pools_tags ? pool.smooth(counts) : counts) builder.add_rule(tag, {terminal}, count);
  };

  std::vector<std::pair<std::string_view, const TagCounts*>> rare;
  for (const Entry& entry : entries_) {
    if (total_of(entry.counts) < static_cast<double>(min_count)) {
      rare.emplace_back(entry.word, &entry.counts);
    } else {
      add_word(entry.word, entry.counts);
    }
  }
  std::vector<std::string> names;
  for (const auto& [name, counts] : gather_classes(rare)) {
    add_word(name, counts);
    names.push_back(name);
  }
  return names;
}

}  // namespace cyk
