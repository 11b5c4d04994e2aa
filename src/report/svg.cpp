// The SVG renderer. It uses attributes instead of style sheets, which drawing programs often ignore.
#include <fmt/format.h>

#include "base/error.h"
#include "report/renderers.h"

namespace cyk {
namespace {

std::string_view or_text_colour(std::string_view colour) { return colour.empty() ? "currentColor" : colour; }

std::string svg_span(const Span& span) {
  std::string attributes;
  if (span.style == Style::terminal || span.style == Style::code) {
    attributes = R"( class="terminal" font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace")";
  } else if (span.style == Style::nonterminal || span.style == Style::variable) {
    attributes = R"( font-style="italic")";
  } else if (span.style != Style::prose) {
    attributes =
        fmt::format(R"( font-size="70%" baseline-shift="{}")", span.style == Style::subscript ? "-20%" : "super");
  }
  if (span.mark == Mark::faint) attributes += R"( fill-opacity=".7")";
  if (span.mark == Mark::strong || span.mark == Mark::highlight) attributes += R"( font-weight="bold")";
  return attributes.empty() ? escape_xml(span.text)
                            : fmt::format("<tspan{}>{}</tspan>", attributes, escape_xml(span.text));
}

std::string svg_stroke(const Drawing::Stroke& stroke) {
  std::string path;
  for (const Point point : stroke.points)
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', point.x, point.y);
  return fmt::format("<path d=\"{}\"{}{}/>\n", path,
                     stroke.colour.empty() ? "" : fmt::format(" stroke=\"{}\"", stroke.colour),
                     stroke.dashed ? R"( stroke-dasharray="4 3")" : "");
}

std::string svg_box(const Drawing::Box& box) {
  const std::string rectangle =
      fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"{}{})", box.corner.x, box.corner.y,
                  box.size.x, box.size.y, box.rounded ? R"( rx="8")" : "", box.outlined ? "" : R"( stroke="none")");
  std::string out = box.outlined && box.rounded ? rectangle + " class=\"paper\" fill=\"#fff\"/>\n" : "";
  if (const std::string_view tint = mark_colour(box.mark); !tint.empty()) {
    return out + fmt::format("{} fill=\"{}\" fill-opacity=\".25\"/>\n", rectangle, tint);
  }
  return out.empty() ? rectangle + "/>\n" : out;
}

std::string svg_label(const Drawing::Label& label) {
  const double size = label.small ? kSmallFontSize : kFontSize;
  std::string out = fmt::format(R"(<text x="{:.1f}" y="{:.1f}"{}>)", label.centre.x, label.centre.y + size / 3,
                                label.small ? fmt::format(R"( font-size="{}")", size) : "");
  for (const Span& span : label.text.spans) out += svg_span(span);
  return out + "</text>\n";
}

}  // namespace

std::string svg_element(const Drawing& drawing, std::string_view description, bool standalone) {
  std::string out = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
      R"(role="img" aria-label="{2}"{3}>)"
      "\n",
      drawing.size.x, drawing.size.y, escape_xml(description), standalone ? R"( color="#111")" : "");
  if (standalone) out += "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n";
  out += "<g fill=\"none\" stroke=\"currentColor\" stroke-linejoin=\"round\">\n";
  for (const Drawing::Stroke& stroke : drawing.strokes) out += svg_stroke(stroke);
  for (const Drawing::Box& box : drawing.boxes) out += svg_box(box);
  out += fmt::format(
      "</g>\n<g fill=\"currentColor\" font-family=\"'STIX Two Text',Cambria,'Times New Roman',serif\" "
      "font-size=\"{}\" text-anchor=\"middle\">\n",
      kFontSize);
  for (const Drawing::Dot& dot : drawing.dots) {
    out += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" fill=\"{}\"/>\n", dot.centre.x, dot.centre.y,
                       kDotRadius, or_text_colour(dot.colour));
  }
  for (const Drawing::Label& label : drawing.labels) out += svg_label(label);
  return out + "</g>\n</svg>\n";
}

std::string render_svg(const Document& document) {
  constexpr double kBlockGap = 24;
  Drawing sheet;
  for (const Block& block : document.blocks) {
    const Point corner{0, sheet.size.y > 0 ? sheet.size.y + kBlockGap : 0};
    if (const auto* triangle = std::get_if<Triangle>(&block)) sheet.paste(lay_out(*triangle), corner);
    if (const auto* figures = std::get_if<Figures>(&block)) sheet.paste(lay_out(*figures), corner);
  }
  if (sheet.labels.empty()) {
    throw Error(Fault::usage, "this result has no tree, forest or table to draw as SVG; use --format html or latex");
  }
  return svg_element(sheet, document.title.empty() ? "Figure" : document.title, true);
}

}  // namespace cyk
