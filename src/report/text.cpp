// The renderer for terminals. Columns count terminal cells, so wide characters line up.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "report/canvas.h"
#include "report/renderers.h"

namespace cyk {
namespace {

constexpr std::size_t kPageWidth = 120;
constexpr std::size_t kFigureGap = 6;

// Raised or lowered characters where Unicode has them all, else as typed in plain text.
std::string shifted(const Span& span) {
  constexpr std::u32string_view kPlain = U"0123456789+-in";
  const bool raised = span.style == Style::superscript;
  const std::u32string_view shifted_forms = raised ? U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿ" : U"₀₁₂₃₄₅₆₇₈₉₊₋ᵢₙ";
  std::u32string text = to_code_points(span.text);
  if (text.find_first_not_of(kPlain) != std::u32string::npos) return (raised ? "^" : "_") + printable(span.text);
  for (char32_t& character : text) character = shifted_forms[kPlain.find(character)];
  return to_utf8(text);
}

std::string visible_text(const Span& span) {
  return span.style == Style::superscript || span.style == Style::subscript ? shifted(span) : printable(span.text);
}

std::string_view colour_code(const Span& span) {
  static constexpr std::array kOfMark{"", "1", "2", "1;33", "32", "31", "1;31", "33"};
  if (span.mark != Mark::none) return kOfMark[static_cast<std::size_t>(span.mark)];
  if (span.style == Style::terminal) return "36";
  return span.style == Style::code ? "1" : "";
}

Text spaces(std::size_t count) { return std::string(count, ' '); }
Text padded(const Text& text, std::size_t width) { return text + spaces(width - std::min(width, text_width(text))); }

std::size_t picture_width(const Picture& picture) {
  std::size_t width = 0;
  for (const Text& line : picture) width = std::max(width, text_width(line));
  return width;
}

Picture lines_of(const Heading& heading) {
  if (heading.level > 2) return {strong(heading.text)};
  std::string rule;
  for (std::size_t i = std::min(text_width(heading.text), kPageWidth); i > 0; --i)
    rule += heading.level == 1 ? "═" : "─";
  return {strong(heading.text), marked(rule, Mark::faint)};
}

Picture lines_of(const Paragraph& paragraph) { return {paragraph.text}; }

Picture lines_of(const List& list) {
  Picture lines;
  const std::size_t digits = std::to_string(list.items.size()).size();
  for (const Text& item : list.items) {
    lines.push_back((list.numbered ? fmt::format("  {:>{}}. ", lines.size() + 1, digits) : "  - ") + item);
  }
  return lines;
}

Picture lines_of(const RuleListing& listing) {
  std::size_t head_width = 0;
  for (const RuleListing::Line& line : listing.lines) head_width = std::max(head_width, text_width(line.head));
  Picture lines;
  std::vector<std::pair<std::size_t, const Text*>> notes;
  std::size_t note_column = 0;
  for (const RuleListing::Line& line : listing.lines) {
    const Text head = fmt::format("{:2}", margin_sign(line.mark)) + padded(line.head, head_width);
    const std::vector<Text> rows = wrap_bodies(line.bodies, kPageWidth - std::min(head_width + 2, kPageWidth / 2));
    if (rows.empty()) lines.push_back(marked(head, line.mark));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      lines.push_back(marked((i == 0 ? head + " → " : spaces(head_width + 2) + " | ") + rows[i], line.mark));
    }
    if (!line.note.empty()) {
      notes.emplace_back(lines.size() - 1, &line.note);
      note_column = std::max(note_column, text_width(lines.back()));
    }
  }
  for (const auto& [row, note] : notes) lines[row] = padded(lines[row], note_column + 3) + marked(*note, Mark::faint);
  return lines;
}

Picture lines_of(const Grid& grid) {
  std::vector<std::vector<Text>> rows;
  if (!grid.header.empty()) {
    std::vector<Text>& titles = rows.emplace_back();
    for (const Text& title : grid.header) titles.push_back(marked(title, Mark::faint));
  }
  for (const std::vector<Cell>& cells : grid.rows) {
    const std::size_t top = rows.size();
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const Cell cell = with_sign(cells[column]);
      rows.resize(std::max(rows.size(), top + cell.lines.size()), std::vector<Text>(cells.size()));
      for (std::size_t i = 0; i < cell.lines.size(); ++i) {
        rows[top + i][column] = marked(cell.lines[i], cell.mark);
      }
    }
  }
  std::vector<std::size_t> widths;
  for (const std::vector<Text>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], text_width(row[i]));
  }
  Picture lines;
  for (const std::vector<Text>& row : rows) {
    Text& line = lines.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i)
      line += "  " + (i + 1 < row.size() ? padded(row[i], widths[i]) : row[i]);
  }
  return lines;
}

Picture lines_of(const Triangle& triangle) { return draw(triangle); }

Picture lines_of(const Figure& figure) {
  const auto* tree = std::get_if<TreeFigure>(&figure.picture);
  Picture lines =
      tree != nullptr ? draw(*tree, kPageWidth) : lines_of(list_forest(std::get<ForestFigure>(figure.picture)));
  if (!figure.caption.empty()) lines.insert(lines.begin(), strong(figure.caption));
  return lines;
}

Picture lines_of(const Figures& figures) {
  Picture lines;
  std::size_t top = 0;
  std::size_t left = 0;
  for (const Figure& figure : figures.figures) {
    const Picture picture = lines_of(figure);
    const std::size_t width = picture_width(picture);
    if (left > 0 && left + width > kPageWidth) {
      top = lines.size() + 1;
      left = 0;
    }
    lines.resize(std::max(lines.size(), top + picture.size()));
    for (std::size_t i = 0; i < picture.size(); ++i) lines[top + i] = padded(lines[top + i], left) + picture[i];
    left += width + kFigureGap;
  }
  return lines;
}

Picture lines_of(const Verbatim& verbatim) {
  Picture lines;
  for (const std::string_view line : split_lines(verbatim.text)) lines.emplace_back(std::string(line));
  return lines;
}

void print_line(const Text& line, bool colour, std::string& out) {
  const std::size_t start = out.size();
  for (const Span& span : line.spans) {
    const std::string text = visible_text(span);
    const std::string_view code = colour && !trim(text).empty() ? colour_code(span) : "";
    out += code.empty() ? text : fmt::format("\x1b[{}m{}\x1b[0m", code, text);
  }
  while (out.size() > start && out.back() == ' ') out.pop_back();
  out += '\n';
}

// A heading holds on to what follows it, and a paragraph to the list or rules that it announces.
bool holds_next(const Block& block, const Block& next) {
  if (std::holds_alternative<Heading>(block)) return !std::holds_alternative<Heading>(next);
  const auto* paragraph = std::get_if<Paragraph>(&block);
  const bool indented = std::holds_alternative<List>(next) || std::holds_alternative<RuleListing>(next) ||
                        std::holds_alternative<Grid>(next);
  return paragraph != nullptr && indented && paragraph->text.plain().ends_with(':');
}

}  // namespace

std::size_t text_width(const Text& text) {
  std::size_t width = 0;
  for (const Span& span : text.spans) width += display_width(visible_text(span));
  return width;
}

std::string block_as_text(const Block& block) { return render_text({{}, {block}}, false); }

std::string render_text(const Document& document, bool colour) {
  std::string out;
  const Block* previous = nullptr;
  for (const Block& block : document.blocks) {
    const Picture lines = std::visit([](const auto& content) { return lines_of(content); }, block);
    if (lines.empty()) continue;
    if (previous != nullptr && !holds_next(*previous, block)) out += '\n';
    for (const Text& line : lines) print_line(line, colour, out);
    previous = &block;
  }
  return out;
}

}  // namespace cyk
