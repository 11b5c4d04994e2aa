// Styled text in LaTeX, using only the fonts that every installation has.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/text.h"
#include "report/renderers.h"

namespace cyk {
namespace {

struct Spelling {
  char32_t character;
  std::string_view latex;
};

// clang-format off
constexpr auto kMathSpellings = std::to_array<Spelling>({
    {U'→', "\\to"}, {U'←', "\\gets"}, {U'↔', "\\leftrightarrow"}, {U'⇒', "\\Rightarrow"}, {U'⇐', "\\Leftarrow"},
    {U'⇔', "\\Leftrightarrow"}, {U'↦', "\\mapsto"}, {U'⊢', "\\vdash"}, {U'⊣', "\\dashv"}, {U'⊥', "\\bot"},
    {U'⊤', "\\top"}, {U'∅', "\\emptyset"}, {U'×', "\\times"}, {U'·', "\\cdot"}, {U'÷', "\\div"}, {U'−', "-"},
    {U'±', "\\pm"}, {U'∪', "\\cup"}, {U'∩', "\\cap"}, {U'∈', "\\in"}, {U'∉', "\\notin"}, {U'⊆', "\\subseteq"},
    {U'⊂', "\\subset"}, {U'≤', "\\le"}, {U'≥', "\\ge"}, {U'≠', "\\ne"}, {U'≈', "\\approx"}, {U'≡', "\\equiv"},
    {U'∞', "\\infty"}, {U'¬', "\\neg"}, {U'∧', "\\wedge"}, {U'∨', "\\vee"}, {U'∀', "\\forall"}, {U'∃', "\\exists"},
    {U'⟨', "\\langle"}, {U'⟩', "\\rangle"}, {U'•', "\\bullet"}, {U'∘', "\\circ"}, {U'…', "\\ldots"}, {U'′', "'"},
    {U'✗', "\\times"}, {U'✓', "\\surd"}, {U'⁰', "^0"}, {U'¹', "^1"}, {U'²', "^2"}, {U'³', "^3"}, {U'ⁱ', "^i"},
    {U'ⁿ', "^n"}, {U'ᵏ', "^k"}, {U'⁺', "^+"},
    {U'α', "\\alpha"}, {U'β', "\\beta"}, {U'γ', "\\gamma"}, {U'δ', "\\delta"}, {U'ε', "\\varepsilon"},
    {U'ζ', "\\zeta"}, {U'η', "\\eta"}, {U'θ', "\\theta"}, {U'ι', "\\iota"}, {U'κ', "\\kappa"}, {U'λ', "\\lambda"},
    {U'μ', "\\mu"}, {U'ν', "\\nu"}, {U'ξ', "\\xi"}, {U'π', "\\pi"}, {U'ρ', "\\rho"}, {U'σ', "\\sigma"},
    {U'τ', "\\tau"}, {U'υ', "\\upsilon"}, {U'φ', "\\varphi"}, {U'χ', "\\chi"}, {U'ψ', "\\psi"}, {U'ω', "\\omega"},
    {U'Γ', "\\Gamma"}, {U'Δ', "\\Delta"}, {U'Θ', "\\Theta"}, {U'Λ', "\\Lambda"}, {U'Ξ', "\\Xi"}, {U'Π', "\\Pi"},
    {U'Σ', "\\Sigma"}, {U'Φ', "\\Phi"}, {U'Ψ', "\\Psi"}, {U'Ω', "\\Omega"},
    {'<', "<"}, {'>', ">"}, {'|', "|"}, {'{', "\\{"}, {'}', "\\}"}, {'\\', "\\backslash"}, {'$', "\\mathdollar"},
    {'*', "{}^*"},
});

// The braces keep a bracket from being read as an option, and two characters from fusing into another.
constexpr auto kTextSpellings = std::to_array<Spelling>({
    {'#', "\\#"}, {'%', "\\%"}, {'&', "\\&"}, {'_', "\\_"}, {'^', "\\^{}"}, {'~', "\\~{}"}, {'[', "{[}"}, {']', "{]}"},
    {'"', R"(\texttt{\upshape\symbol{34}})"}, {'`', "\\`{}"}, {'-', "-{}"}, {'\'', "'{}"}, {U'–', "--"}, {U'—', "---"},
    {U'‘', "{}`"}, {U'’', "'{}"}, {U'“', "``"}, {U'”', "''"}, {U'␣', R"(\texttt{\upshape\symbol{32}})"},
    {U'¿', "?`"}, {U'¡', "!`"}, {U'\u00A0', "~"},
});
// clang-format on

template <class Spellings>
std::string_view find_spelling(const Spellings& spellings, char32_t character) {
  const auto found = std::ranges::find(spellings, character, &Spelling::character);
  return found == spellings.end() ? "" : found->latex;
}

bool is_composable_latin(char32_t character) {
  constexpr std::u32string_view kMissing = U"ÐðÞþĄąĘęĐđĦħĮįĸĿŀŉŊŋŦŧŲųſ";
  return character >= 0xC0 && character < 0x180 && kMissing.find(character) == std::u32string_view::npos;
}

std::string latex_character(char32_t character) {
  if (character < 0x80 && (is_letter(character) || is_digit(character))) return to_utf8(character);
  if (const auto math = find_spelling(kMathSpellings, character); !math.empty()) return fmt::format("${}$", math);
  if (const auto text = find_spelling(kTextSpellings, character); !text.empty()) return std::string(text);
  if (character >= U'₀' && character <= U'₉') return fmt::format("$_{}$", static_cast<int>(character - U'₀'));
  if (character < 0x80 || is_composable_latin(character)) return to_utf8(character);
  // XeLaTeX and LuaLaTeX can print it, given a font. pdfLaTeX shows its number.
  return fmt::format(R"(\ifdefined\Umathchar {}\else\fbox{{\tiny\upshape {:04X}}}\fi{{}})", to_utf8(character),
                     static_cast<std::uint32_t>(character));
}

// The typewriter font has every ASCII character at its own code, but for the straight quote and the backtick.
std::string typewriter_character(char32_t character) {
  if (character == '\'') return "\\symbol{13}";
  if (character == '`') return "\\symbol{18}";
  if (character == ' ') return "\\ ";
  if (character >= 0x80) return latex_character(character);
  const bool special = std::u32string_view(U"\\{}$&#^_%~\"<>|").find(character) != std::u32string_view::npos;
  return special ? fmt::format("\\symbol{{{}}}", static_cast<int>(character)) : to_utf8(character);
}

// Has the spellings of the common characters ready.
class Speller {
 public:
  explicit Speller(std::string (*spell)(char32_t)) : spell_(spell) {
    for (char32_t character = 0; character < ascii_.size(); ++character) ascii_[character] = spell(character);
    for (const Spelling& known : kMathSpellings) others_.emplace(known.character, spell(known.character));
  }

  void write(std::string_view text, std::string& out) const {
    for (std::size_t at = 0; at < text.size();) {
      const auto [character, size] = decode(text, at);
      at += size;
      if (character < ascii_.size()) {
        out += ascii_[character];
      } else if (const auto known = others_.find(character); known != others_.end()) {
        out += known->second;
      } else {
        out += spell_(character);
      }
    }
  }

 private:
  std::string (*spell_)(char32_t);
  std::array<std::string, 0x80> ascii_;
  std::unordered_map<char32_t, std::string> others_;
};

// A name such as S0 or E' is set as a book would set it. False for any other.
bool write_as_formula(std::string_view name, std::string& out) {
  const std::size_t stem_size = name.find_last_not_of('\'') + 1;
  const std::string_view stem = name.substr(0, stem_size);
  const bool starts_in_letter = !stem.empty() && decode(stem).size == 1 && is_letter(stem.front());
  if (!starts_in_letter || stem.find_first_not_of("0123456789", 1) != std::string_view::npos) return false;
  (out += '$') += stem.front();
  if (stem.size() > 1) out.append("_{").append(stem.substr(1)) += '}';
  if (stem_size < name.size()) out += name.substr(stem_size);
  out += '$';
  return true;
}

void write_latex_span(const Span& span, std::string& out) {
  static const Speller roman(latex_character);
  static const Speller typewriter(typewriter_character);
  static constexpr std::array<std::string_view, 7> kCommandOfStyle{
      "", "\\texttt{", "\\textit{", "\\textit{", "\\texttt{", "\\textsuperscript{", "\\textsubscript{"};
  if (span.style == Style::prose) {
    roman.write(span.text, out);
    return;
  }
  if ((span.style == Style::nonterminal || span.style == Style::variable) && write_as_formula(span.text, out)) return;
  out += kCommandOfStyle[static_cast<std::size_t>(span.style)];
  (span.style == Style::terminal || span.style == Style::code ? typewriter : roman).write(span.text, out);
  out += '}';
}

std::string_view latex_switch(Mark mark) {
  static constexpr std::array kOfMark{"",
                                      "\\bfseries\\boldmath ",
                                      "\\color{black!65}",
                                      "\\bfseries\\boldmath ",
                                      "\\color{green!40!black}",
                                      "\\color{red!70!black}",
                                      "\\color{red!70!black}",
                                      "\\color{orange!70!black}"};
  return kOfMark[static_cast<std::size_t>(mark)];
}

}  // namespace

void write_latex(const Text& text, std::string& out) {
  Mark open = Mark::none;
  const auto switch_to = [&](Mark mark) {
    if (mark == open) return;
    if (open != Mark::none) out += "}}";
    if (mark != Mark::none) out.append("\\leavevmode{").append(latex_switch(mark)) += '{';
    open = mark;
  };
  for (const Span span : text.spans()) {
    switch_to(span.mark);
    write_latex_span(span, out);
  }
  switch_to(Mark::none);
}

}  // namespace cyk
