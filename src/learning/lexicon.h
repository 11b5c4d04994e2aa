// The rules from tags to words of an induced grammar: counts, with rare words gathered into classes.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/builder.h"

namespace cyk {

class Lexicon {
 public:
  void add(SymbolId tag, std::string_view word);
  std::uint64_t bytes() const { return bytes_; }

  // Adds each rule with its count. Words seen fewer than `min_count` times give their counts to classes, whose names
  // it returns. If `pools_tags`, tags that differ only in their annotation share some of their counts.
  std::vector<std::string> add_rules(GrammarBuilder& builder, std::size_t min_count, bool pools_tags) const;

 private:
  using WordId = Index<struct LexiconWordTag>;
  struct Entry {
    std::string word;
    std::map<SymbolId, double> counts;  // by tag
  };

  IndexVector<WordId, Entry> entries_;
  HashIndex<WordId> ids_;
  std::uint64_t bytes_ = 0;
};

}  // namespace cyk
