// Tables and trees in box-drawing characters.
#pragma once

#include <cstddef>
#include <vector>

#include "base/budget.h"
#include "document/document.h"

namespace cyk {

// A picture is its rows of text.
using Picture = std::vector<Text>;

Picture draw(const Triangle& triangle, Budget& budget);
// From the top down, or as an outline if that would be wider than `max_width`.
Picture draw(const TreeFigure& tree, std::size_t max_width, Budget& budget);
// As a grammar whose symbols are the nodes.
RuleListing list_forest(const ForestFigure& forest);

}  // namespace cyk
