#include "document/document.h"

#include <algorithm>
#include <iterator>

namespace cyk {

Document& Document::add(Block block) {
  blocks.push_back(std::move(block));
  return *this;
}

Document& Document::add(Figure figure) {
  Figures alone;
  alone.figures.push_back(std::move(figure));
  return add(std::move(alone));
}

Document& Document::append(Document more) {
  if (title.empty()) title = std::move(more.title);
  std::ranges::move(more.blocks, std::back_inserter(blocks));
  return *this;
}

}  // namespace cyk
