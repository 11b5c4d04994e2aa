// Sentences to be read many times over, in constant memory, wherever they came from.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "input/alphabet.h"

namespace cyk {

using Sentences = std::span<const std::span<const Letter>>;

// All but its latest batch is in a temporary file, which has no name and so cannot be left behind.
class TrainingCorpus {
 public:
  static constexpr std::size_t kLettersPerBatch = std::size_t{1} << 17;

  void add(std::span<const Letter> sentence);
  std::uint64_t size() const { return size_; }
  void for_each_batch(const std::function<void(Sentences)>& visit) const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void spill();

  std::vector<Letter> latest_;  // each sentence is followed by no letter
  std::unique_ptr<std::FILE, Close> file_;
  std::vector<std::size_t> spilled_sizes_;
  std::uint64_t size_ = 0;
};

}  // namespace cyk
