// The LaTeX renderer. It defines no macros, so any part can be pasted into a document that loads TikZ and longtable.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "report/renderers.h"
#include "report/wrapping.h"

namespace cyk {
namespace {

constexpr std::size_t kLineCharacters = 90;

// Narrow columns keep their natural width, and the others share what is left of the line and wrap.
std::string column_types(const std::vector<std::size_t>& widths, std::size_t taken = 0) {
  constexpr std::size_t kGap = 3;
  constexpr std::size_t kNarrowest = 6;
  const std::size_t cap = column_cap(widths, kGap, kLineCharacters - std::min(taken, kLineCharacters), kNarrowest);
  std::string types;
  for (const std::size_t width : widths) {
    types += width <= cap
                 ? "l"
                 : fmt::format(R"(>{{\raggedright\arraybackslash}}p{{{:.2f}\linewidth}})", 1.0 * cap / kLineCharacters);
  }
  return types;
}

// Only a long table may break across pages. It is measured in one piece, so that one run of LaTeX aligns it.
template <class WriteRows>
void write_latex_table(const std::string& columns, std::size_t height, Printout& out, WriteRows write_rows) {
  constexpr std::size_t kLongestUnbroken = 16;
  if (height == 0) return;
  const bool breaks = height > kLongestUnbroken;
  out << (breaks ? "{\\setlength{\\LTleft}{1.5em}\\setlength{\\LTpre}{0pt}\\setlength{\\LTpost}{0pt}\\LTchunksize=500\n"
                   "\\begin{longtable}"
                 : R"(\nopagebreak\hspace*{1.5em}\begin{tabular}[t])");
  out << "{@{}" << columns << "@{}}\n";
  write_rows();
  out << (breaks ? "\\end{longtable}}\n" : "\\end{tabular}\n");
}

void write_latex_row(const std::vector<Cell>& cells, Printout& out) {
  for (std::size_t i = 0, height = row_height(cells); i < height; ++i) {
    for (const Cell& cell : cells) {
      if (&cell != cells.data()) out << " & ";
      write_latex(marked(signed_line(cell, i), cell.mark), out.text());
    }
    (out << " \\\\\n").step();
  }
}

void write_latex_block(const Heading& heading, Printout& out) {
  static constexpr std::array kCommands{"\\section", "\\subsection", "\\subsubsection"};
  if (heading.starts_page) out << "\\clearpage\n";
  write_latex(heading.text, (out << kCommands[std::clamp(heading.level, 1, 3) - 1] << "*{\\boldmath ").text());
  out << "}\n";
}

void write_latex_block(const Paragraph& paragraph, Printout& out) {
  write_latex(paragraph.text, out.text());
  out << "\n";
}

void write_latex_block(const List& list, Printout& out) {
  if (list.items.empty()) return;
  const std::string_view environment = list.numbered ? "{enumerate}" : "{itemize}";
  out << "\\begin" << environment << "\\setlength{\\itemsep}{0pt}\n";
  for (const Text& item : list.items) {
    write_latex(item, (out << (list.numbered ? "\\item " : "\\item[$\\bullet$] ")).text());
    (out << "\n").step();
  }
  out << "\\end" << environment << "\n";
}

// The margin, the head, the arrow or bars, the bodies and the note.
std::vector<Cell> rule_as_row(const RuleListing::Line& line) {
  Cell leads;
  Cell bodies;
  for (const Text& part : wrap_bodies(line.bodies, kLineCharacters * 2 / 3)) {
    leads.lines.push_back(marked(leads.lines.empty() ? "→" : "|", line.mark));
    bodies.lines.push_back(marked(part, line.mark));
  }
  const Text sign(line.mark == Mark::removed ? "−" : margin_sign(line.mark), Style::prose, line.mark);
  return {sign, marked(line.head, line.mark), std::move(leads), std::move(bodies), marked(line.note, Mark::faint)};
}

void write_latex_block(const RuleListing& listing, Printout& out) {
  constexpr std::size_t kSignsAndIndent = 10;
  std::vector<std::size_t> widths(5);
  std::size_t height = 0;
  for (const RuleListing::Line& line : listing.lines) {
    const std::vector<Cell> row = rule_as_row(line);
    widen_columns(row, widths);
    height += row_height(row);
    out.step();
  }
  const std::string columns =
      R"(c@{\ }r@{\ }c@{\ })" + column_types({widths[3], widths[4]}, widths[1] + kSignsAndIndent);
  write_latex_table(columns, height, out, [&] {
    for (const RuleListing::Line& line : listing.lines) write_latex_row(rule_as_row(line), out);
  });
}

void write_latex_block(const Grid& grid, Printout& out) {
  const std::vector<Cell> titles(grid.header.begin(), grid.header.end());
  std::vector<std::size_t> widths;
  widen_columns(titles, widths);
  std::size_t height = titles.empty() ? 0 : 2;
  for (const std::vector<Cell>& row : grid.rows) {
    widen_columns(row, widths);
    height += row_height(row);
    out.step();
  }
  write_latex_table(column_types(widths), widths.empty() ? 0 : height, out, [&] {
    if (!titles.empty()) {
      write_latex_row(titles, out);
      out << "\\hline\\noalign{\\smallskip}\n";
    }
    for (const std::vector<Cell>& row : grid.rows) write_latex_row(row, out);
  });
}

void write_latex_block(const Triangle& triangle, Printout& out) { write_tikz(lay_out(triangle, out.budget()), out); }
void write_latex_block(const Figures& figures, Printout& out) { write_tikz(lay_out(figures), out); }

void write_latex_block(const Verbatim& verbatim, Printout& out) {
  if (verbatim.text.empty()) return;
  out << "\\begin{flushleft}\\small\n";
  for (const std::string_view line : split_lines(verbatim.text)) {
    write_latex(code(line), (out << "\\mbox{}").text());
    (out << "\\\\\n").step();
  }
  out << "\\end{flushleft}\n";
}

}  // namespace

void render_latex(const Document& document, bool standalone, Printout& out) {
  constexpr std::string_view kPreamble =
      "\\documentclass[a4paper]{article}\n"
      "\\usepackage[margin=25mm]{geometry}\n"
      "\\usepackage{array,longtable,tikz}\n"
      "\\setlength{\\parindent}{0pt}\n"
      "\\setlength{\\parskip}{\\medskipamount}\n"
      "\\frenchspacing\n"
      "\\raggedright\n"
      "\\pagestyle{empty}\n"
      "\\begin{document}\n\n";
  out << (standalone ? kPreamble : "% Needs \\usepackage{array,longtable,tikz}\n");
  for (const Block& block : document.blocks) {
    std::visit([&](const auto& content) { write_latex_block(content, out); }, block);
    (out << "\n").step();
  }
  if (standalone) out << "\\end{document}\n";
}

}  // namespace cyk
