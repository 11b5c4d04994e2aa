#include "teaching/table_placement.h"

#include <array>

namespace cyk {
namespace {

// One way in which a triangle can lie on a sheet. Line 0 is its longest row.
struct Shape {
  enum class Rows { by_length, by_start, by_end };
  Rows rows;
  bool longest_first;
  std::string_view reading;

  CellSpan span(Position line, Position place, Position tokens) const {
    if (rows == Rows::by_length) return {place, place + line + 1};
    return rows == Rows::by_start ? CellSpan{line, line + place + 1} : CellSpan{place, tokens - line};
  }
};

constexpr std::array<Shape, 4> kShapes{{
    {Shape::Rows::by_length, false, "rows by length, with the top cell first"},
    {Shape::Rows::by_length, true, "rows by length, with the top cell last"},
    {Shape::Rows::by_start, true, "a matrix, with a row for each first token"},
    {Shape::Rows::by_end, false, "a matrix, with a row for each last token"},
}};

struct Placement {
  const Shape* shape;
  std::ptrdiff_t longest_row;
  std::size_t first_column;
  std::size_t shift;  // columns by which each shorter row moves right
  std::size_t step;   // columns from a cell to the next; 2 in a spreadsheet's pyramid
};

class TriangleFinder {
 public:
  TriangleFinder(const std::vector<SheetRow>& rows, const CykTable& right, std::optional<Layout> layout)
      : rows_(rows), right_(right), layout_(layout), tokens_(right.size()), right_cells_(tokens_) {
    for_each_cell(tokens_, [&](CellSpan span) { right_cells_[span] = right.cell(span); });
  }

  std::optional<StudentTable> find() const {
    const std::optional<Placement> best = best_placement();
    return best ? std::optional(take(*best)) : std::nullopt;
  }

 private:
  using Symbols = std::vector<SymbolId>;

  const Symbols* cell_of(const Placement& placement, Position line, Position place) const {
    const std::ptrdiff_t row =
        placement.longest_row + (placement.shape->longest_first ? 1 : -1) * static_cast<std::ptrdiff_t>(line);
    const std::size_t column = placement.first_column + placement.shift * line + placement.step * place;
    if (row < 0 || row >= std::ssize(rows_) || column >= rows_[row].cells.size() || !rows_[row].cells[column])
      return nullptr;
    return &*rows_[row].cells[column];
  }

  template <class Visit>
  void for_each_placed(const Placement& placement, Visit visit) const {
    for (Position line = 0; line < tokens_; ++line) {
      for (Position place = 0; place + line < tokens_; ++place)
        visit(placement.shape->span(line, place, tokens_), cell_of(placement, line, place));
    }
  }

  std::optional<Placement> best_placement() const {
    std::size_t with_symbols = 0;
    for (const SheetRow& row : rows_)
      with_symbols += std::ranges::count_if(row.cells, [](const auto& cell) { return cell && !cell->empty(); });
    std::optional<Placement> best;
    std::pair<std::size_t, std::size_t> best_score;
    for (const Placement& placement : placements()) {
      right_.budget().poll();
      std::size_t held = 0;
      std::pair<std::size_t, std::size_t> score;
      for_each_placed(placement, [&](CellSpan span, const Symbols* cell) {
        held += cell != nullptr && !cell->empty() ? 1 : 0;
        score.first += cell != nullptr ? 1 : 0;
        if (cell != nullptr ? *cell == right_cells_[span] : right_cells_[span].empty()) ++score.second;
      });
      if (held < with_symbols || (best && score <= best_score)) continue;
      best = placement;
      best_score = score;
    }
    return best;
  }

  std::vector<Placement> placements() const {
    constexpr std::size_t kWidestMargin = 8;
    const auto first_filled =
        std::ranges::find_if(rows_, [](const SheetRow& row) { return row.filled() > 0; }) - rows_.begin();
    const auto reach = static_cast<std::ptrdiff_t>(tokens_);
    std::vector<Placement> all;
    for (const Shape& shape : kShapes) {
      if (layout_ && (*layout_ == Layout::matrix) == (shape.rows == Shape::Rows::by_length)) continue;
      for (std::ptrdiff_t distance = 0; distance < reach; ++distance) {
        const std::ptrdiff_t row = shape.longest_first ? first_filled - distance : first_filled + reach - 1 - distance;
        for (std::size_t column = 0; column <= kWidestMargin; ++column) {
          all.insert(all.end(),
                     {{&shape, row, column, 0, 1}, {&shape, row, column, 1, 1}, {&shape, row, column, 1, 2}});
        }
      }
    }
    return all;
  }

  StudentTable take(const Placement& placement) const {
    StudentTable table{CellMap<Symbols>(tokens_), std::nullopt, placement.shape->reading};
    for_each_placed(placement, [&](CellSpan span, const Symbols* cell) {
      if (cell != nullptr) table.cells[span] = *cell;
    });
    return table;
  }

  const std::vector<SheetRow>& rows_;
  const CykTable& right_;
  std::optional<Layout> layout_;
  Position tokens_;
  CellMap<Symbols> right_cells_;
};

}  // namespace

std::optional<StudentTable> find_triangle(const std::vector<SheetRow>& rows, const CykTable& right,
                                          std::optional<Layout> layout) {
  return TriangleFinder(rows, right, layout).find();
}

}  // namespace cyk
