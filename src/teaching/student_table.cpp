// Tells the cells of a student's file from its titles, labels and blanks.
#include "teaching/student_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/nearest_name.h"
#include "base/text.h"
#include "teaching/table_fields.h"
#include "teaching/table_placement.h"

namespace cyk {
namespace {

class SheetReader {
 public:
  SheetReader(const Source& source, const CykTable& right, std::optional<Layout> layout)
      : source_(source), right_(right), layout_(layout), tokens_(right.size()) {
    // Some spreadsheets end a line with a lone carriage return.
    for (std::string_view rest = without_byte_order_mark(source.text); !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (trim(line).empty() || is_ruling(line) || note_verdict(line) || is_grammar_rule(line)) continue;
      lines_.push_back(line.substr(0, line.find(R"(\\)")));  // the end of a row in LaTeX
    }
  }

  StudentTable read() {
    const Delimiter delimiter = choose_delimiter();
    for (const std::string_view line : lines_) rows_.push_back(read_row(line, delimiter));
    std::vector<SheetRow> packed = packed_rows();
    const bool is_square =
        std::ranges::all_of(packed, [&](const SheetRow& row) { return row.cells.size() == tokens_; });
    const std::optional<Error> misfit = why_no_triangle(packed);
    if (misfit && (packed.empty() || (delimiter == Delimiter::space && !is_square))) throw Error(*misfit);
    if (!misfit || delimiter == Delimiter::space) rows_ = std::move(packed);
    if (std::optional<StudentTable> table = find_triangle(rows_, right_, layout_)) {
      table->claims_accepted = claims_accepted_;
      return *std::move(table);
    }
    if (misfit) throw Error(*misfit);
    throw Error(Fault::file, "the rows of this table do not fit the layout that --layout names",
                source_.place_at(rows_.front().offset));
  }

 private:
  using Symbols = std::vector<SymbolId>;

  std::size_t offset_of(std::string_view line) const { return line.data() - source_.text.data(); }

  bool note_verdict(std::string_view line) {
    const std::optional<bool> claim = stated_verdict(line);
    if (!claim) return false;
    // A row of cells, whose nonterminals have such names.
    const SheetRow row = read_row(line, Delimiter::space, false);
    if (row.filled() > 1 && row.filled() == row.cells.size()) return false;
    claims_accepted_ = claim;
    return true;
  }

  Delimiter choose_delimiter() const {
    for (const Delimiter delimiter : {Delimiter::bar, Delimiter::tab, Delimiter::semicolon}) {
      const auto is_cut = [&](std::string_view line) { return cut_fields(trim(line), delimiter).size() > 1; };
      if (std::ranges::count_if(lines_, is_cut) >= std::max<std::ptrdiff_t>(1, tokens_ / 2)) return delimiter;
    }
    // Commas part the cells only if blanks do not.
    const auto blanks_part_cells = [&](std::string_view line) {
      return read_row(line, Delimiter::space, false).filled() > 1;
    };
    const bool has_commas = source_.text.find(',') != std::string_view::npos;
    const bool is_csv = to_lower(source_.name).ends_with(".csv")
                            ? lines_.size() > 1
                            : tokens_ > 1 && std::ranges::none_of(lines_, blanks_part_cells);
    return has_commas && is_csv ? Delimiter::comma : Delimiter::space;
  }

  // Cuts a run such as AC into names, from the right, so that the longest name which leaves a readable rest wins.
  bool add_names(std::string_view run, Symbols& symbols) const {
    constexpr std::size_t kLongestRun = 400;
    const Grammar& grammar = right_.grammar();
    if (run.size() > kLongestRun) return false;
    std::vector<SymbolId> name_at(run.size() + 1);
    for (std::size_t start = run.size(); start-- > 0;) {
      for (std::size_t end = run.size(); end > start && !name_at[start].valid(); --end) {
        if (end < run.size() && !name_at[end].valid()) continue;
        const SymbolId symbol = grammar.find_nonterminal(run.substr(start, end - start));
        if (symbol.valid() && !grammar.symbol(symbol).hidden) name_at[start] = symbol;
      }
    }
    if (!name_at[0].valid()) return false;
    for (std::size_t at = 0; at < run.size(); at += grammar.name(name_at[at]).size()) symbols.push_back(name_at[at]);
    return true;
  }

  // None if it is no set of nonterminals; `stranger` is then the part that is to blame.
  std::optional<Symbols> read_set(std::string text, std::string& stranger) const {
    static constexpr auto kEmptySigns = std::to_array<std::string_view>(
        {"", "∅", "Ø", "ø", "⌀", "φ", "ϕ", "Φ", "-", "--", "–", "—", "−", "/", "emptyset", "varnothing"});
    Symbols symbols;
    if (const SymbolId whole = right_.grammar().find_nonterminal(text); whole.valid()) return Symbols{whole};
    std::ranges::replace_if(
        text, [](char byte) { return std::string_view("{},;*").find(byte) != std::string_view::npos; }, ' ');
    for (const std::string_view run : split_words(text)) {
      if (add_names(run, symbols)) continue;
      // Brackets, and the signs of LaTeX, are part of no name here.
      std::string bare(run);
      std::erase_if(bare, [](char byte) { return std::string_view("[]()$\\").find(byte) != std::string_view::npos; });
      if (std::ranges::count(kEmptySigns, bare) > 0 || add_names(to_nfkc(bare), symbols)) continue;
      stranger = run;
      return std::nullopt;
    }
    return right_.as_set(std::move(symbols));
  }

  bool is_token(std::string_view text) const {
    for (Position i = 0; i < tokens_; ++i) {
      if (right_.input().token(i) == text) return true;
    }
    return false;
  }

  bool is_token_row(const std::vector<TableField>& fields) const {
    Position matched = 0;
    for (const TableField& field : fields)
      matched += matched < tokens_ && field.text == right_.input().token(matched) ? 1 : 0;
    return matched == tokens_;
  }

  // Such as 3, i=2, length or a token: what stands on an axis.
  bool is_axis_label(const TableField& field) const {
    const std::string lower = to_lower(field.text);
    const bool is_word = lower.starts_with("len") || lower.starts_with("row") || lower == "i" || lower == "j" ||
                         lower == "l" || lower == "=";
    const bool is_numbered =
        lower.find_first_of("0123456789") != std::string::npos && !is_upper(decode(field.text).code_point);
    return is_word || is_token(field.text) || (is_numbered && !field.text.starts_with('{'));
  }

  // Such as `a,c`, where A and C are nonterminals.
  bool is_set_in_small_letters(std::string text) const {
    for (char& byte : text) byte = byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 'a' + 'A') : byte;
    std::string stranger;
    return text.find(',') != std::string::npos && read_set(text, stranger);
  }

  // A title or a header gives a row of blanks.
  SheetRow read_row(std::string_view line, Delimiter delimiter, bool strict = true) const {
    right_.budget().poll();
    const std::vector<TableField> fields = cut_fields(line, delimiter);
    SheetRow row{offset_of(line), std::vector<std::optional<Symbols>>(fields.size())};
    if (is_token_row(fields)) return row;
    std::vector<std::pair<const TableField*, std::string>> strangers;
    bool has_set = false;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].text.empty()) continue;
      std::string stranger;
      row.cells[i] = read_set(fields[i].text, stranger);
      if (!row.cells[i] && (has_set || !is_axis_label(fields[i]))) strangers.emplace_back(&fields[i], stranger);
      has_set = has_set || row.cells[i];
    }
    if (strangers.empty()) return row;
    const auto& [field, stranger] = strangers.front();
    const bool looks_like_cell =
        field->text.starts_with('{') ||
        (fields.size() > 1 && strangers.size() == 1 && is_set_in_small_letters(field->text)) ||
        (strangers.size() == 1 && count_code_points(stranger) == 1 && is_upper(decode(stranger).code_point));
    if (!looks_like_cell && strangers.size() > row.filled()) return {row.offset, {}};
    if (!strict) return row;
    NearestName nearest(stranger);
    for (const SymbolId symbol : right_.nonterminals()) nearest.consider(right_.grammar().name(symbol));
    const bool only_case_differs = nearest.name() && to_lower(*nearest.name()) == to_lower(stranger);
    throw Error(Fault::file,
                fmt::format("{} is no nonterminal of the grammar; a cell holds nonterminals, or ∅ or - for none{}",
                            quote(stranger), only_case_differs || stranger.size() > 2 ? nearest.suggestion() : ""),
                source_.place_at(row.offset + field->offset));
  }

  std::vector<SheetRow> packed_rows() const {
    std::vector<SheetRow> packed;
    for (SheetRow row : rows_) {
      std::erase(row.cells, std::nullopt);
      if (!row.cells.empty()) packed.push_back(std::move(row));
    }
    return packed;
  }

  std::optional<Error> why_no_triangle(const std::vector<SheetRow>& packed) const {
    if (packed.size() != tokens_) {
      return Error(Fault::file,
                   fmt::format("the table has {} of cells, but an input of {} needs {}; write ∅ or - in an empty cell",
                               plural(packed.size(), "row"), plural(tokens_, "token"), tokens_),
                   source_.place_at(packed.empty() ? 0 : packed.front().offset));
    }
    const bool longest_first = packed.front().cells.size() > packed.back().cells.size();
    for (std::size_t i = 0; i < packed.size(); ++i) {
      const std::size_t due = longest_first ? tokens_ - i : i + 1;
      if (packed[i].cells.size() == due) continue;
      return Error(
          Fault::file,
          fmt::format(
              "this row has {}, but needs {}; write ∅ or - in an empty cell, and several symbols as A,C or {{A, C}}",
              plural(packed[i].cells.size(), "cell"), due),
          source_.place_at(packed[i].offset));
    }
    return std::nullopt;
  }

  const Source& source_;
  const CykTable& right_;
  std::optional<Layout> layout_;
  Position tokens_;
  std::optional<bool> claims_accepted_;
  std::vector<std::string_view> lines_;
  std::vector<SheetRow> rows_;
};

}  // namespace

StudentTable read_student_table(const Source& source, const CykTable& right, std::optional<Layout> layout) {
  require_utf8(source, Fault::file);
  if (right.size() == 0) throw Error(Fault::usage, "the empty word has no table to mark");
  if (right.size() > kMaxMarkedTokens) {
    throw Error(Fault::limit, fmt::format("--check marks the tables of inputs of up to {} tokens", kMaxMarkedTokens));
  }
  return SheetReader(source, right, layout).read();
}

}  // namespace cyk
