// The HTML renderer: one page that needs no other file, no script and no network.
#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "report/geometry.h"
#include "report/renderers.h"

namespace cyk {
namespace {

constexpr std::string_view kStyleSheet =
    R"(:root { color-scheme: light dark; --paper: #fff; --ink: #1c1e21; --faint: #5f6670; --terminal: #0b6478; }
@media screen and (prefers-color-scheme: dark) { :root { --paper: #16181c; --ink: #e6e8eb; --faint: #a3aab4; --terminal: #6fd0e2; } }
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; background: var(--paper); color: var(--ink);
  font: 17px/1.5 'STIX Two Text', Cambria, 'Times New Roman', serif; print-color-adjust: exact; }
h1, h2, h3 { margin: 1.5em 0 .5em; line-height: 1.2; break-after: avoid; }
h1 { font-size: 1.6em; } h2 { font-size: 1.25em; } h3 { font-size: 1em; }
code, pre { font: .9em ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace; }
.terminal { color: var(--terminal); }
.faint, .axis { color: var(--faint); }
.strong { font-weight: bold; }
.highlight { background: #F5B80040; } .added { background: #2DA44E2e; } .suspect { background: #F08C2E40; }
.removed, .wrong { background: #E5484D30; }
.scroll, pre { overflow-x: auto; margin: 1em 0; }
table { border-collapse: collapse; }
td, th { padding: .1em .6em; text-align: left; vertical-align: baseline; font-weight: normal; }
.grid thead th { border-bottom: 1px solid; color: var(--faint); }
.rules td { padding: .05em .25em; } .rules .head { text-align: right; } .rules .faint { padding-left: 1.5em; }
.triangle { table-layout: fixed; margin: auto; break-inside: avoid; }
.triangle td, .triangle th { padding: .3em 0; text-align: center; vertical-align: middle; white-space: nowrap; }
.triangle .cell { border: 1px solid; } .triangle .axis { font-size: .8em; }
.figures { display: flex; flex-wrap: wrap; gap: 1em 3em; justify-content: safe center; break-inside: avoid; }
figure { margin: 0; text-align: center; } figcaption { color: var(--faint); font-size: .9em; }
svg .paper { fill: var(--paper); } svg .terminal { fill: var(--terminal); }
)";

std::string class_attribute(std::string_view name, Mark mark) {
  const std::string classes(trim(fmt::format("{} {}", name, mark_name(mark))));
  return classes.empty() ? "" : fmt::format(R"( class="{}")", classes);
}

std::string html_text(const Text& text) {
  static constexpr std::array kTagOfStyle{"span", "code", "var", "var", "code", "sup", "sub"};
  std::string out;
  for (const Span& span : text.spans) {
    if (span.style == Style::prose && span.mark == Mark::none) {
      out += escape_xml(span.text);
    } else {
      out += fmt::format("<{0}{1}>{2}</{0}>", kTagOfStyle[static_cast<std::size_t>(span.style)],
                         class_attribute(span.style == Style::terminal ? "terminal" : "", span.mark),
                         escape_xml(span.text));
    }
  }
  return out;
}

std::string html_lines(const Cell& cell) {
  std::string out;
  for (std::size_t i = 0; i < cell.lines.size(); ++i) out += (i > 0 ? "<br>" : "") + html_text(cell.lines[i]);
  return out;
}

std::string scrolling(const std::string& content) {
  return R"(<div class="scroll" tabindex="0">)" + content + "</div>\n";
}

std::string html_of(const Heading& heading) {
  return fmt::format("<h{0}>{1}</h{0}>\n", heading.level, html_text(heading.text));
}

std::string html_of(const Paragraph& paragraph) { return "<p>" + html_text(paragraph.text) + "</p>\n"; }

std::string html_of(const List& list) {
  std::string items;
  for (const Text& item : list.items) items += "<li>" + html_text(item) + "</li>\n";
  return items.empty() ? "" : fmt::format("<{0}>\n{1}</{0}>\n", list.numbered ? "ol" : "ul", items);
}

std::string html_of(const RuleListing& listing) {
  std::string rows;
  for (const RuleListing::Line& line : listing.lines) {
    rows += fmt::format(
        "<tr{}><td>{}</td><td class=\"head\">{}</td><td>{}</td><td>{}</td><td class=\"faint\">{}</td></tr>\n",
        class_attribute("", line.mark), line.mark == Mark::removed ? "−" : margin_sign(line.mark), html_text(line.head),
        line.bodies.empty() ? "" : "→", html_text(join(line.bodies, " | ")), html_text(line.note));
  }
  return rows.empty() ? "" : scrolling("<table class=\"rules\">\n" + rows + "</table>");
}

std::string html_of(const Grid& grid) {
  std::string out = "<table class=\"grid\">\n";
  if (!grid.header.empty()) {
    out += "<thead><tr>";
    for (const Text& title : grid.header) out += title.empty() ? "<td></td>" : "<th>" + html_text(title) + "</th>";
    out += "</tr></thead>\n";
  }
  for (const std::vector<Cell>& row : grid.rows) {
    out += "<tr>";
    for (const Cell& cell : row)
      out += fmt::format("<td{}>{}</td>", class_attribute("", cell.mark), html_lines(with_sign(cell)));
    out += "</tr>\n";
  }
  return scrolling(out + "</table>");
}

std::string html_of(const Triangle& triangle) {
  if (triangle.tokens.empty()) return "";
  const TriangleGeometry geometry = arrange(triangle, triangle.layout, pixel_width, 28);
  std::string out = fmt::format(R"(<table class="triangle" width="{}"><colgroup>)", geometry.edges.back());
  for (std::size_t i = 1; i < geometry.edges.size(); ++i) {
    out += fmt::format("<col width=\"{}\">", geometry.edges[i] - geometry.edges[i - 1]);
  }
  out += "</colgroup>\n<tr>";
  std::size_t row = 0;
  std::size_t half_column = 0;
  for (const Slot& slot : geometry.slots) {
    if (slot.row != row) {
      out += "</tr>\n<tr>";
      row = slot.row;
      half_column = 0;
    }
    if (slot.half_column > half_column) out += fmt::format("<td colspan=\"{}\"></td>", slot.half_column - half_column);
    const bool is_cell = slot.kind == Slot::Kind::cell;
    const std::string_view label_class = slot.kind == Slot::Kind::axis ? "axis" : "";
    out += fmt::format("<{0} colspan=\"2\"{1}>{2}</{0}>", is_cell ? "td" : "th",
                       class_attribute(is_cell ? "cell" : label_class, slot.content.mark), html_lines(slot.content));
    half_column = slot.half_column + 2;
  }
  return scrolling(out + "</tr>\n</table>");
}

// For a screen reader: the tree in brackets.
std::string spoken(const Figure& figure) {
  const auto* tree = std::get_if<TreeFigure>(&figure.picture);
  if (tree == nullptr) return "Parse forest";
  std::string text = "Parse tree:";
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tree->nodes.size(); ++i) {
    for (; !open.empty() && open.back() != tree->nodes[i].parent; open.pop_back()) text += ')';
    const bool has_children = i + 1 < tree->nodes.size() && tree->nodes[i + 1].parent == i;
    text += (has_children ? " (" : " ") + tree->nodes[i].label.plain();
    if (has_children) open.push_back(i);
  }
  return text + std::string(open.size(), ')');
}

std::string html_of(const Figures& figures) {
  std::string out = "<div class=\"figures\">\n";
  for (const Figure& figure : figures.figures) {
    out += "<figure>";
    if (!figure.caption.empty()) out += "<figcaption>" + html_text(figure.caption) + "</figcaption>";
    out += svg_element(lay_out(figure), spoken(figure), false) + "</figure>\n";
  }
  return scrolling(out + "</div>");
}

std::string html_of(const Verbatim& verbatim) {
  std::string out = "<pre tabindex=\"0\">";
  for (const std::string_view line : split_lines(verbatim.text)) out += '\n' + escape_xml(line);
  return out + "</pre>\n";
}

}  // namespace

std::string render_html(const Document& document, bool standalone) {
  std::string body;
  for (const Block& block : document.blocks)
    body += std::visit([](const auto& content) { return html_of(content); }, block);
  if (!standalone) return body;
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{}</title>\n"
      "<style>\n{}</style>\n</head>\n<body>\n<main>\n{}</main>\n</body>\n</html>\n",
      document.title.empty() ? "cyk" : escape_xml(document.title), kStyleSheet, body);
}

}  // namespace cyk
