// Picks the renderer for a format, and holds what renderers share.
#include "report/render.h"

#include <array>

#include "base/text.h"
#include "report/renderers.h"

namespace cyk {
namespace {

struct MarkLook {
  std::string_view name;
  std::string_view colour;
  std::string_view cell_sign;
  std::string_view margin_sign;
};

const MarkLook& look_of(Mark mark) {
  static constexpr std::array<MarkLook, 8> kLooks{{
      {"", "", "", ""},
      {"strong", "", "", ""},
      {"faint", "", "", ""},
      {"highlight", "#F5B800", "*", "*"},
      {"added", "#2DA44E", "", "+"},
      {"removed", "#E5484D", "", "-"},
      {"wrong", "#E5484D", " ✗", ""},
      {"suspect", "#F08C2E", " !", ""},
  }};
  return kLooks[static_cast<std::size_t>(mark)];
}

}  // namespace

std::string_view margin_sign(Mark mark) { return look_of(mark).margin_sign; }
std::string_view mark_name(Mark mark) { return look_of(mark).name; }
std::string_view mark_colour(Mark mark) { return look_of(mark).colour; }

Cell with_sign(Cell cell) {
  if (cell.lines.empty()) cell.lines.emplace_back();
  cell.lines.front() += std::string(look_of(cell.mark).cell_sign);
  return cell;
}

std::string escape_xml(std::string_view text) {
  std::string escaped;
  for (const char32_t character : to_code_points(printable(text))) {
    if (character == '&') {
      escaped += "&amp;";
    } else if (character == '<') {
      escaped += "&lt;";
    } else if (character == '>') {
      escaped += "&gt;";
    } else if (character == '"') {
      escaped += "&quot;";
    } else if (character == 0xFFFE || character == 0xFFFF) {  // XML has no way to write these
      escaped += character == 0xFFFE ? "\\uFFFE" : "\\uFFFF";
    } else {
      escaped += to_utf8(character);
    }
  }
  return escaped;
}

std::vector<Text> wrap_bodies(const std::vector<Text>& bodies, std::size_t width) {
  std::vector<Text> lines;
  std::size_t used = 0;
  for (const Text& body : bodies) {
    const std::size_t needed = text_width(body) + 3;
    if (lines.empty() || used + needed > width) {
      lines.push_back(body);
      used = needed;
    } else {
      lines.back() += " | " + body;
      used += needed;
    }
  }
  return lines;
}

std::string render(const Document& document, OutputFormat format, const RenderOptions& options) {
  switch (format) {
    case OutputFormat::markdown:
      return render_markdown(document);
    case OutputFormat::html:
      return render_html(document, options.standalone);
    case OutputFormat::latex:
      return render_latex(document, options.standalone);
    case OutputFormat::svg:
      return render_svg(document);
    case OutputFormat::dot:
      return render_dot(document);
    case OutputFormat::text:
      break;
  }
  return render_text(document, options.colour);
}

}  // namespace cyk
