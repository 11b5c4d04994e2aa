// The LaTeX renderer. It defines no macros, so any part can be pasted into a document that loads TikZ and longtable.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/text.h"
#include "report/renderers.h"

namespace cyk {
namespace {

constexpr std::size_t kLineCharacters = 90;

// Mixed with white, unless `strength` is 1.
std::string tikz_colour(std::string_view hex, double strength = 1) {
  if (hex.empty()) return "black";
  const auto channel = [&](std::size_t i) {
    return 255 - static_cast<int>(strength * (255 - std::stoi(std::string(hex.substr(1 + 2 * i, 2)), nullptr, 16)));
  };
  return fmt::format("{{rgb,255:red,{};green,{};blue,{}}}", channel(0), channel(1), channel(2));
}

class TikzPicture {
 public:
  // Scaled down to the height of a page, and well within TeX's largest dimension.
  explicit TikzPicture(const Drawing& drawing)
      : drawing_(drawing), scale_(std::min({1.0, 950 / drawing.size.y, 4000 / drawing.size.x})) {}

  std::string print() const {
    std::string out = fmt::format(
        "\\begin{{center}}\n\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n"
        "\\begin{{tikzpicture}}[x={0:.4f}em, y=-{0:.4f}em, line join=round,\n"
        "    every node/.style={{anchor=base, inner sep=0pt, scale={1:.3f}}}]\n\\useasboundingbox (0,0) rectangle "
        "{2};\n",
        1 / kFontSize, scale_, at(drawing_.size));
    for (const Drawing::Stroke& stroke : drawing_.strokes) out += print(stroke);
    for (const Drawing::Box& box : drawing_.boxes) out += print(box);
    for (const Drawing::Dot& dot : drawing_.dots) {
      out += fmt::format("\\fill[fill={}] {} circle ({:.2f});\n", tikz_colour(dot.colour), at(dot.centre),
                         kDotRadius * scale_);
    }
    for (const Drawing::Label& label : drawing_.labels) {
      out += fmt::format("\\node at {} {{{}{}}};\n", at({label.centre.x, label.centre.y + kFontSize * 0.3}),
                         label.small ? "\\footnotesize " : "", latex_text(label.text));
    }
    return out + "\\end{tikzpicture}}\n\\end{center}\n";
  }

 private:
  std::string at(Point point) const { return fmt::format("({:.1f},{:.1f})", point.x * scale_, point.y * scale_); }

  std::string print(const Drawing::Stroke& stroke) const {
    std::string path;
    for (const Point point : stroke.points) path += (path.empty() ? "" : " -- ") + at(point);
    if (stroke.colour.empty() && !stroke.dashed) return "\\draw " + path + ";\n";
    return fmt::format("\\draw[draw={}{}] {};\n", tikz_colour(stroke.colour), stroke.dashed ? ", dashed" : "", path);
  }

  std::string print(const Drawing::Box& box) const {
    std::string options = box.outlined ? "draw" : "draw=none";
    if (box.rounded) options += fmt::format(", rounded corners={:.2f}pt", 4 * scale_);
    if (const std::string_view tint = mark_colour(box.mark); !tint.empty()) {
      options += ", fill=" + tikz_colour(tint, 0.22);
    } else if (box.outlined && box.rounded) {
      options += ", fill=white";
    }
    return fmt::format("\\path[{}] {} rectangle {};\n", options, at(box.corner),
                       at({box.corner.x + box.size.x, box.corner.y + box.size.y}));
  }

  const Drawing& drawing_;
  double scale_;
};

// Narrow columns keep their natural width, and the others share what is left of the line and wrap.
std::string column_types(const std::vector<std::size_t>& widths, std::size_t taken = 0) {
  constexpr std::size_t kGap = 3;
  const auto total_if_capped = [&](std::size_t cap) {
    return std::accumulate(widths.begin(), widths.end(), std::size_t{0},
                           [&](std::size_t sum, std::size_t width) { return sum + std::min(width, cap) + kGap; });
  };
  std::size_t cap = kLineCharacters;
  while (cap > 6 && taken + total_if_capped(cap) > kLineCharacters) --cap;
  std::string types;
  for (const std::size_t width : widths) {
    types += width <= cap
                 ? "l"
                 : fmt::format(R"(>{{\raggedright\arraybackslash}}p{{{:.2f}\linewidth}})", 1.0 * cap / kLineCharacters);
  }
  return types;
}

// Only a long table may break across pages. It is measured in one piece, so that one run of LaTeX aligns it.
std::string latex_table(const std::string& columns, const std::string& rows) {
  constexpr std::ptrdiff_t kLongestUnbroken = 16;
  if (rows.empty()) return "";
  const auto height = std::ranges::count(rows, '\n');
  if (height <= kLongestUnbroken) {
    return fmt::format("\\nopagebreak\\hspace*{{1.5em}}\\begin{{tabular}}[t]{{@{{}}{}@{{}}}}\n{}\\end{{tabular}}\n",
                       columns, rows);
  }
  return fmt::format(
      "{{\\setlength{{\\LTleft}}{{1.5em}}\\setlength{{\\LTpre}}{{0pt}}\\setlength{{\\LTpost}}{{0pt}}\\LTchunksize=500\n"
      "\\begin{{longtable}}{{@{{}}{}@{{}}}}\n{}\\end{{longtable}}}}\n",
      columns, rows);
}

std::string latex_of(const Heading& heading) {
  static constexpr std::array kCommands{"section", "subsection", "subsubsection"};
  return fmt::format("\\{}*{{\\boldmath {}}}\n", kCommands[std::clamp(heading.level, 1, 3) - 1],
                     latex_text(heading.text));
}

std::string latex_of(const Paragraph& paragraph) { return latex_text(paragraph.text) + '\n'; }

std::string latex_of(const List& list) {
  std::string items;
  for (const Text& item : list.items)
    items += (list.numbered ? "\\item " : "\\item[$\\bullet$] ") + latex_text(item) + '\n';
  if (items.empty()) return "";
  return fmt::format("\\begin{{{0}}}\\setlength{{\\itemsep}}{{0pt}}\n{1}\\end{{{0}}}\n",
                     list.numbered ? "enumerate" : "itemize", items);
}

std::string latex_of(const RuleListing& listing) {
  std::vector<std::size_t> widths(3);  // of heads, bodies and notes
  for (const RuleListing::Line& line : listing.lines) {
    widths[0] = std::max(widths[0], text_width(line.head));
    widths[2] = std::max(widths[2], text_width(line.note));
  }
  std::string rows;
  for (const RuleListing::Line& line : listing.lines) {
    const auto print = [&](const Text& text) { return latex_text(marked(text, line.mark)); };
    std::vector<Text> bodies = wrap_bodies(line.bodies, kLineCharacters * 2 / 3);
    if (bodies.empty()) bodies.emplace_back();
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      widths[1] = std::max(widths[1], text_width(bodies[i]));
      if (i == 0) rows += print(line.mark == Mark::removed ? "−" : std::string(margin_sign(line.mark)));
      const Text lead = line.bodies.empty() ? "" : "→";
      rows += fmt::format(" & {} & {} & {} & {} \\\\\n", i == 0 ? print(line.head) : "", print(i == 0 ? lead : "|"),
                          print(bodies[i]), i == 0 ? latex_text(marked(line.note, Mark::faint)) : "");
    }
  }
  constexpr std::size_t kSignsAndIndent = 10;
  return latex_table(R"(c@{\ }r@{\ }c@{\ })" + column_types({widths[1], widths[2]}, widths[0] + kSignsAndIndent), rows);
}

std::string latex_of(const Grid& grid) {
  std::vector<std::size_t> widths;
  const auto print_row = [&](const std::vector<Cell>& cells) {
    widths.resize(std::max(widths.size(), cells.size()));
    std::size_t height = 1;
    for (const Cell& cell : cells) height = std::max(height, cell.lines.size());
    std::string out;
    for (std::size_t i = 0; i < height; ++i) {
      for (std::size_t column = 0; column < cells.size(); ++column) {
        const Cell cell = with_sign(cells[column]);
        const Text line = i < cell.lines.size() ? cell.lines[i] : Text();
        widths[column] = std::max(widths[column], text_width(line));
        out += (column > 0 ? " & " : "") + latex_text(marked(line, cell.mark));
      }
      out += " \\\\\n";
    }
    return out;
  };
  std::string rows = grid.header.empty()
                         ? ""
                         : print_row({grid.header.begin(), grid.header.end()}) + "\\hline\\noalign{\\smallskip}\n";
  for (const std::vector<Cell>& row : grid.rows) rows += print_row(row);
  return widths.empty() ? "" : latex_table(column_types(widths), rows);
}

std::string latex_of(const Drawing& drawing) { return drawing.labels.empty() ? "" : TikzPicture(drawing).print(); }
std::string latex_of(const Triangle& triangle) { return latex_of(lay_out(triangle)); }
std::string latex_of(const Figures& figures) { return latex_of(lay_out(figures)); }

std::string latex_of(const Verbatim& verbatim) {
  std::string lines;
  for (const std::string_view line : split_lines(verbatim.text))
    lines += "\\mbox{}" + latex_text(code(std::string(line))) + "\\\\\n";
  return lines.empty() ? "" : "\\begin{flushleft}\\small\n" + lines + "\\end{flushleft}\n";
}

}  // namespace

std::string render_latex(const Document& document, bool standalone) {
  std::string body;
  for (const Block& block : document.blocks) {
    body += std::visit([](const auto& content) { return latex_of(content); }, block) + '\n';
  }
  if (!standalone) return "% Needs \\usepackage{array,longtable,tikz}\n" + body;
  return "\\documentclass[a4paper]{article}\n"
         "\\usepackage[margin=25mm]{geometry}\n"
         "\\usepackage{array,longtable,tikz}\n"
         "\\setlength{\\parindent}{0pt}\n"
         "\\setlength{\\parskip}{\\medskipamount}\n"
         "\\frenchspacing\n"
         "\\raggedright\n"
         "\\pagestyle{empty}\n"
         "\\begin{document}\n\n" +
         body + "\\end{document}\n";
}

}  // namespace cyk
