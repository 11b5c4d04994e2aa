// The renderers behind `render`, and what they share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "report/render.h"

namespace cyk {

std::string render_text(const Document& document, bool colour);

// The terminal cells that it takes.
std::size_t text_width(const Text& text);
// What stands after a marked cell wherever colour may be missing; often nothing.
std::string_view cell_sign(Mark mark);
// What stands in the margin of a marked rule.
std::string_view margin_sign(Mark mark);

}  // namespace cyk
