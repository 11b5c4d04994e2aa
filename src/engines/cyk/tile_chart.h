// The layout for long inputs: a bit matrix for each symbol, in tiles, filled in Valiant's order. The blocks at one
// distance from the diagonal do not depend on each other, and are shared among threads.
//
// Costs at worst n²/2 bits for each symbol and n³/3072 vector operations for each distinct pair on a right side. Both
// fall steeply when the rows of a tile repeat, as they do under most dense grammars.
#pragma once

#include <memory>

#include "engines/cyk/row_chart.h"
#include "kernels/tile.h"

namespace cyk {

// The rules of a binary form over matrices. A terminal has a matrix only if it is a child in some pair.
struct TileGrammar {
  TileGrammar(const BinaryForm& form, const Alphabet& alphabet, const RowRules& by_child);

  IndexVector<SymbolId, MatrixId> matrix_of;
  std::size_t terminal_matrices = 0;
  TileRules rules;
  Groups<Letter, MatrixId> matrices_of_letter;
};

// At worst, when no row repeats.
std::uint64_t tile_table_bytes(const TileGrammar& grammar, std::size_t length, std::size_t threads);

std::unique_ptr<TableChart> fill_tiles(const TableGrammar& grammar, const TileGrammar& tiled,
                                       std::span<const Letter> letters, Budget& budget);

}  // namespace cyk
