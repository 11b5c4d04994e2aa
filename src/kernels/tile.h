// The CYK table as a bit matrix for each symbol, cut into tiles of 512 × 512. Bit (i, j) of a matrix says that its
// symbol derives the span from position i to position j, for i < j.
//
// Far from the diagonal most rows of a tile repeat, so each distinct row is stored once, as a class.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/index.h"

namespace cyk {

constexpr std::size_t kTileSide = 512;
constexpr std::size_t kTileRowWords = kTileSide / 64;
// Spans of up to this many tokens are too irregular for `Tile::covered`, and are applied by shifts instead.
constexpr std::size_t kBandWidth = 8;

// A bit for each position along one side of a tile.
struct alignas(64) TileRow {
  std::array<std::uint64_t, kTileRowWords> words{};

  bool contains(std::size_t bit) const { return (words[bit / 64] >> (bit % 64) & 1) != 0; }
  void insert(std::size_t bit) { words[bit / 64] |= std::uint64_t{1} << (bit % 64); }
};

using RowClass = std::uint16_t;

struct Tile {
  TileRow starts;                              // the rows that are not empty
  TileRow ends;                                // the union of all rows
  std::array<RowClass, kTileSide> class_of{};  // class 0 is the empty row
  std::vector<TileRow> rows{TileRow{}};        // by class

  // By class, the rows that add nothing to a union once it has the class's row. Off the diagonal they are its members,
  // and a tile with too many classes to gain by them has none at all. On the diagonal every row is a class, and covers
  // itself and later rows that are subsets of it but for their bits in `band`.
  std::vector<TileRow> covered{TileRow{}};

  // On the diagonal only: element d has the ends of the spans of d + 1 tokens. Empty ones at the back are left out.
  std::vector<TileRow> band;

  const TileRow& row(std::size_t index) const { return rows[class_of[index]]; }
};

using MatrixId = Index<struct MatrixTag>;

// The tiles of every matrix for one range of starts and one range of ends. An empty tile is null.
using TileBlock = IndexVector<MatrixId, std::unique_ptr<Tile>>;

// The rules that one symbol is the first child of. There are no empty rules.
struct TileParents {
  struct Pair {
    MatrixId right;
    std::vector<MatrixId> heads;
  };
  std::vector<Pair> pairs;
  std::vector<MatrixId> unit_heads;
};
using TileRules = IndexVector<MatrixId, TileParents>;

}  // namespace cyk
