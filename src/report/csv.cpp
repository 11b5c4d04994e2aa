#include "report/csv.h"

#include "base/text.h"

namespace cyk {
namespace {

// Some spreadsheets skip leading blanks, and read the full-width signs like the plain ones.
bool looks_like_formula(const std::string& cell) {
  const std::string start = to_nfkc(trim(cell));
  return !start.empty() && std::string_view("=+-@").find(start.front()) != std::string_view::npos;
}

}  // namespace

std::string csv_row(std::span<const std::string> cells) {
  std::string row;
  for (const std::string& given : cells) {
    if (&given != cells.data()) row += ',';
    std::string cell = printable(given);
    if (looks_like_formula(cell)) cell.insert(0, 1, '\'');
    // A semicolon separates the cells in some locales.
    if (cell.find_first_of(",;\"") == std::string::npos) {
      row += cell;
      continue;
    }
    row += '"';
    for (const char byte : cell) row.append(byte == '"' ? 2 : 1, byte);
    row += '"';
  }
  return row;
}

std::string kept_as_text(std::string cell) {
  const bool is_numeric = cell.find_first_of("0123456789") != std::string::npos &&
                          cell.find_first_not_of("0123456789 .,:/()%$eE+-") == std::string::npos;
  const std::string lower = to_lower(printable(cell));
  if (is_numeric || lower == "true" || lower == "false") cell.insert(0, 1, '\'');
  return cell;
}

}  // namespace cyk
