// Fills the blocks of a tiled table. Calls for different blocks may run at the same time.
#pragma once

#include <span>

#include "base/budget.h"
#include "kernels/tile.h"

namespace cyk {

// The matrices that a token is a span of. Those that follow by unit rules may be left out.
using TileToken = std::span<const MatrixId>;

// The most memory that one matrix needs for a finished tile, and beyond that while its block is being filled.
constexpr std::size_t kTileBytes = sizeof(Tile) + (kTileSide + 2) * sizeof(TileRow);
constexpr std::size_t kDiagonalTileBytes = 2 * kTileBytes;
constexpr std::size_t kTileWorkBytes = 4 * kTileBytes;

// Block (I, I), from the tokens between its positions: at most 511.
TileBlock fill_diagonal_block(const TileRules& rules, std::span<const TileToken> tokens, Budget& budget);

// What block (I, J) is made from, for I < J.
struct BlockFactors {
  std::span<const TileBlock* const> left;   // (I, K) for I ≤ K < J
  std::span<const TileBlock* const> below;  // (K, J) for I < K ≤ J
  TileToken corner;                         // the token between the two ranges, if they are neighbours
};

TileBlock fill_block(const TileRules& rules, const BlockFactors& factors, Budget& budget);

}  // namespace cyk
