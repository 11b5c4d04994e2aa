// The renderers behind `render`, and what they share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "report/drawing.h"
#include "report/render.h"

namespace cyk {

std::string render_text(const Document& document, bool colour);
std::string render_markdown(const Document& document);
std::string render_html(const Document& document, bool standalone);
std::string render_latex(const Document& document, bool standalone);
std::string render_svg(const Document& document);
std::string render_dot(const Document& document);

// One block as uncoloured text.
std::string block_as_text(const Block& block);
// An <svg> element that also fits into HTML, where it takes the colour of the text around it.
std::string svg_element(const Drawing& drawing, std::string_view description, bool standalone);
std::string latex_text(const Text& text);

// Printable, and safe in XML or HTML text and attributes.
std::string escape_xml(std::string_view text);
// The terminal cells that it takes.
std::size_t text_width(const Text& text);
// The bodies of a rule, joined by bars into lines of about `width` cells. A later line starts after its bar.
std::vector<Text> wrap_bodies(const std::vector<Text>& bodies, std::size_t width);
// Its lines, with the sign that shows its mark wherever colour may be missing.
Cell with_sign(Cell cell);
// What stands in the margin of a marked rule.
std::string_view margin_sign(Mark mark);
// The name of a mark in CSS, and its colour as #RRGGBB; both may be empty.
std::string_view mark_name(Mark mark);
std::string_view mark_colour(Mark mark);

}  // namespace cyk
