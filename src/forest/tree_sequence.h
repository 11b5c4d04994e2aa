// Trees, one at a time.
#pragma once

#include <optional>

#include "grammar/tree.h"

namespace cyk {

class TreeSequence {
 public:
  TreeSequence() = default;
  TreeSequence(const TreeSequence&) = delete;
  TreeSequence& operator=(const TreeSequence&) = delete;
  virtual ~TreeSequence() = default;

  // None after the last.
  virtual std::optional<Tree> next() = 0;
  // Whether `next` would never run out.
  virtual bool is_infinite() = 0;
  // After the first tree: whether the input has another. A sequence that puts the best first need not know.
  virtual bool has_second() { return false; }
};

}  // namespace cyk
