// The renderer for GitHub's Markdown. Rules and trees are drawn as text in code blocks.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/geometry.h"
#include "report/renderers.h"

namespace cyk {
namespace {

std::string escape_with_backslash(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char byte : text) {
    if (special.find(byte) != std::string_view::npos) escaped += '\\';
    escaped += byte;
  }
  return escaped;
}

// More backticks than the text has in a row.
std::string fence_for(std::string_view text, std::size_t at_least) {
  std::size_t run = 0;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    at_least = std::max(at_least, run + 1);
  }
  return std::string(at_least, '`');
}

std::string markdown_span(const Span& span, bool in_table) {
  const std::string text = printable(span.text);
  if (span.style == Style::terminal || span.style == Style::code) {
    const std::string fence = fence_for(text, 1);
    return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "",
                       escape_with_backslash(text, in_table ? "|" : ""));
  }
  const std::string escaped = escape_with_backslash(text, "\\`*_[]<>|$&~#");
  if (span.style == Style::superscript) return "<sup>" + escaped + "</sup>";
  return span.style == Style::subscript ? "<sub>" + escaped + "</sub>" : escaped;
}

// Tags stand for emphasis, since asterisks stop working beside punctuation.
std::string_view tag_of(Mark mark) {
  if (mark == Mark::strong || mark == Mark::highlight) return "b";
  if (mark == Mark::added) return "ins";
  return mark == Mark::removed ? "del" : "";
}

std::string markdown_text(const Text& text, bool in_table = false) {
  std::string out;
  std::string_view open;
  const auto switch_to = [&](std::string_view tag) {
    if (tag == open) return;
    if (!open.empty()) out += fmt::format("</{}>", open);
    if (!tag.empty()) out += fmt::format("<{}>", tag);
    open = tag;
  };
  for (const Span& span : text.spans) {
    switch_to(tag_of(span.mark));
    const std::string piece = markdown_span(span, in_table);
    if (out.ends_with('`') && piece.starts_with('`')) out += "&#8203;";  // or the two fences would be one
    out += piece;
  }
  switch_to("");
  return out;
}

// So that it does not start a list.
std::string markdown_line(const Text& text) {
  std::string line(trim(markdown_text(text)));
  const std::size_t after_digits = line.find_first_not_of("0123456789");
  if (after_digits == std::string::npos) return line;
  const std::string_view markers = after_digits == 0 ? "-+" : ".)";
  const bool is_decimal = after_digits > 0 && after_digits + 1 < line.size() && line[after_digits + 1] != ' ';
  if (markers.find(line[after_digits]) != std::string_view::npos && !is_decimal) line.insert(after_digits, "\\");
  return line;
}

std::string fenced(const Block& block, std::string_view language) {
  const std::string text = block_as_text(block);
  return text.empty() ? "" : fmt::format("{0}{1}\n{2}{0}\n", fence_for(text, 3), language, text);
}

std::string markdown_of(const Heading& heading) {
  return std::string(heading.level, '#') + ' ' + markdown_text(heading.text) + '\n';
}

std::string markdown_of(const Paragraph& paragraph) { return markdown_line(paragraph.text) + '\n'; }

std::string markdown_of(const List& list) {
  std::string out;
  for (std::size_t i = 0; i < list.items.size(); ++i) {
    out += (list.numbered ? std::to_string(i + 1) + ". " : "- ") + markdown_line(list.items[i]) + '\n';
  }
  return out;
}

std::string markdown_of(const RuleListing& listing) {
  const bool changes = std::ranges::any_of(listing.lines, [](const auto& line) { return line.mark != Mark::none; });
  return fenced(listing, changes ? "diff" : "text");
}

std::string pipe_table(const std::vector<std::vector<Cell>>& rows, std::string_view alignment) {
  std::size_t columns = 0;
  for (const std::vector<Cell>& row : rows) columns = std::max(columns, row.size());
  std::string out;
  for (std::size_t row = 0; row < rows.size() && columns > 0; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      out += "| ";
      const Cell cell = column < rows[row].size() ? rows[row][column] : Cell();
      for (std::size_t i = 0; i < cell.lines.size(); ++i)
        out += (i > 0 ? "<br>" : "") + markdown_text(cell.lines[i], true);
      out += ' ';
    }
    out += "|\n";
    for (std::size_t column = 0; row == 0 && column < columns; ++column) out += fmt::format("|{}", alignment);
    if (row == 0) out += "|\n";
  }
  return out;
}

std::string markdown_of(const Grid& grid) {
  std::vector<std::vector<Cell>> rows{{grid.header.begin(), grid.header.end()}};
  for (const std::vector<Cell>& row : grid.rows)
    std::ranges::transform(row, std::back_inserter(rows.emplace_back()), with_sign);
  return pipe_table(rows, "---");
}

// Markdown cannot shift a row by half a cell, so a pyramid becomes the staircase with the same rows and columns.
std::string markdown_of(const Triangle& triangle) {
  if (triangle.tokens.empty()) return "";
  const Layout layout = triangle.layout == Layout::matrix ? Layout::matrix : Layout::staircase;
  const TriangleGeometry geometry = arrange(triangle, layout, text_width, 0);
  std::vector rows(geometry.lines.size(), std::vector<Cell>(triangle.tokens.size() + 1));
  for (const Slot& slot : geometry.slots) rows[slot.row][slot.half_column / 2] = slot.content;
  return pipe_table(rows, ":-:");
}

std::string markdown_of(const Figures& figures) { return fenced(figures, "text"); }

std::string markdown_of(const Verbatim& verbatim) { return fenced(verbatim, "text"); }

}  // namespace

std::string render_markdown(const Document& document) {
  std::string out;
  for (const Block& block : document.blocks) {
    const std::string text = std::visit([](const auto& content) { return markdown_of(content); }, block);
    out += (out.empty() || text.empty() ? "" : "\n") + text;
  }
  return out;
}

}  // namespace cyk
