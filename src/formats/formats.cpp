#include "formats/formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "formats/likely_format.h"
#include "formats/readers.h"
#include "formats/writers.h"

namespace cyk {
namespace {

constexpr double kWeightTolerance = 1e-6;

struct FormatEntry {
  Format format;
  std::string_view name;
  std::array<std::string_view, 2> extensions;
  Grammar (*read)(Reading&);
  std::string (*write)(const Grammar&);
};

constexpr std::array<FormatEntry, 9> kFormats{{
    {Format::textbook, "textbook", {}, read_textbook, write_textbook},
    {Format::nltk, "nltk", {".pcfg"}, read_nltk, write_nltk},
    {Format::bitpar, "bitpar", {".gram"}, read_bitpar, nullptr},
    {Format::abnf, "abnf", {".abnf"}, read_expressions, write_abnf},
    {Format::ebnf, "ebnf", {".ebnf"}, read_expressions, nullptr},
    {Format::iso_ebnf, "iso-ebnf", {".isoebnf"}, read_expressions, nullptr},
    {Format::gbnf, "gbnf", {".gbnf"}, read_expressions, write_gbnf},
    {Format::yacc, "yacc", {".y", ".yy"}, read_yacc, nullptr},
    {Format::jflap, "jflap", {".jff"}, read_jflap, write_jflap},
}};

const FormatEntry& entry_of(Format format) { return *std::ranges::find(kFormats, format, &FormatEntry::format); }

// Outside comments. A quote within a word, as in `E'`, starts nothing.
bool quotes_a_symbol(std::string_view text) {
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    const std::string_view line = trim(text.substr(begin, end - begin));
    if (line.starts_with('#')) continue;
    for (std::size_t i = 1; i < line.size(); ++i) {
      if (line[i] != '\'' && line[i] != '"') continue;
      if (line[i - 1] == ' ' || line[i - 1] == '\t' || line[i - 1] == '|' || line.substr(0, i).ends_with("->"))
        return true;
    }
  }
  return false;
}

void check_options(Format format, const ReadOptions& options) {
  const auto refuse = [&](std::string_view option) {
    throw Error(Fault::usage, fmt::format("{} is for ABNF, EBNF and GBNF grammars, and this one is read as {}", option,
                                          format_name(format)));
  };
  if (options.bytes && !has_expressions(format)) refuse("--bytes");
  if (!options.supplements.empty() && !has_expressions(format)) refuse("--with");
  if (options.tokens && format == Format::jflap)
    throw Error(Fault::usage, "--tokens is not for JFLAP grammars, whose tokens are characters");
  if (options.bytes && options.tokens) throw Error(Fault::usage, "--bytes and --tokens exclude each other");
}

void warn_of_improper_weights(const Grammar& grammar, Reading& reading) {
  IndexVector<SymbolId, double> sums(grammar.symbol_count());
  for (const RuleId id : grammar.rules()) sums[grammar.rule(id).head] += grammar.rule(id).weight;
  for (const SymbolId head : grammar.symbols()) {
    if (grammar.rules_of(head).empty() || std::abs(sums[head] - 1) <= kWeightTolerance) continue;
    reading.warn(fmt::format("the weights of {} sum to {:.7g}, not 1; they are used as written",
                             quote(grammar.name(head)), sums[head]));
  }
}

}  // namespace

ReadGrammar read_grammar(const Source& source, const ReadOptions& options) {
  const Format format = options.format ? *options.format : detect_format(source);
  check_options(format, options);
  ReadGrammar result;
  Reading reading(source, format, options, result.diagnostics);
  const std::optional<Format> likely =
      format == Format::textbook && !options.format ? likely_format(source.text) : std::nullopt;
  const std::string advice =
      likely ? fmt::format("this is read as textbook notation, but looks like {0}; if it is, say --from {0}",
                           format_name(*likely))
             : "";
  if (likely) reading.warn(advice);
  try {
    result.grammar = entry_of(format).read(reading);
  } catch (const Error& error) {
    if (!likely) throw;
    throw Error(error.fault(), fmt::format("{}\n{}", error.what(), advice), error.diagnostic().place);
  }
  if (result.grammar.traits().weighted) warn_of_improper_weights(result.grammar, reading);
  return result;
}

Format detect_format(const Source& source) {
  const std::size_t dot = source.name.rfind('.');
  if (dot == std::string_view::npos) return Format::textbook;
  const std::string extension = to_lower(printable(source.name.substr(dot)));
  if (extension == ".cfg" && quotes_a_symbol(without_byte_order_mark(source.text))) return Format::nltk;
  for (const FormatEntry& entry : kFormats) {
    if (std::ranges::count(entry.extensions, extension) > 0) return entry.format;
  }
  return Format::textbook;
}

std::string_view format_name(Format format) { return entry_of(format).name; }

std::optional<Format> format_named(std::string_view name) {
  for (const FormatEntry& entry : kFormats) {
    if (entry.name == name) return entry.format;
  }
  return std::nullopt;
}

Format printing_format(const Grammar& grammar) {
  const GrammarTraits& traits = grammar.traits();
  if (traits.over_char_sets()) return Format::abnf;
  return traits.format == Format::nltk || traits.format == Format::bitpar ? Format::nltk : Format::textbook;
}

std::string write_grammar(const Grammar& grammar, Format format) {
  const FormatEntry& entry = entry_of(format);
  if (entry.write == nullptr) {
    throw Error(Fault::usage,
                fmt::format("grammars are written as textbook, nltk, abnf, gbnf or jflap, not as {}", entry.name));
  }
  return entry.write(grammar);
}

}  // namespace cyk
