// A row of a tile in vector registers: one of AVX-512, two of AVX2, four of NEON, or eight plain words.
// Included once for each SIMD target, after "kernels/simd.h".
#if defined(CYK_TILE_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CYK_TILE_VECTOR_INL_H
#undef CYK_TILE_VECTOR_INL_H
#else
#define CYK_TILE_VECTOR_INL_H
#endif

#include <hwy/highway.h>

#include <bit>
#include <span>

#include "kernels/tile.h"

HWY_BEFORE_NAMESPACE();
namespace cyk::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

class TileVector {
 public:
  HWY_INLINE TileVector() {
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kParts; ++i) parts_[i] = hn::Zero(Tag());
  }

  HWY_INLINE TileVector(const TileRow& row) {
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kParts; ++i) parts_[i] = hn::Load(Tag(), &row.words[i * kLanes]);
  }

  // `row` moved down by fewer than 64 positions. The word after it must be readable, and is shifted in.
  static HWY_INLINE TileVector moved_down(const std::uint64_t* row, int distance) {
    TileVector result;
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kParts; ++i) {
      result.parts_[i] = hn::Or(hn::ShiftRightSame(hn::LoadU(Tag(), row + i * kLanes), distance),
                                hn::ShiftLeftSame(hn::LoadU(Tag(), row + i * kLanes + 1), 64 - distance));
    }
    return result;
  }

  HWY_INLINE void store(TileRow& row) const {
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kParts; ++i) hn::Store(parts_[i], Tag(), &row.words[i * kLanes]);
  }

  HWY_INLINE TileVector operator|(TileVector other) const {
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kParts; ++i) other.parts_[i] = hn::Or(parts_[i], other.parts_[i]);
    return other;
  }

  HWY_INLINE TileVector operator&(TileVector other) const {
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kParts; ++i) other.parts_[i] = hn::And(parts_[i], other.parts_[i]);
    return other;
  }

  HWY_INLINE TileVector operator^(TileVector other) const {
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kParts; ++i) other.parts_[i] = hn::Xor(parts_[i], other.parts_[i]);
    return other;
  }

  HWY_INLINE TileVector without(TileVector other) const {
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kParts; ++i) other.parts_[i] = hn::AndNot(other.parts_[i], parts_[i]);
    return other;
  }

  HWY_INLINE void add_to(TileRow& row) const { (*this | row).store(row); }

  HWY_INLINE bool empty() const {
    Part all = parts_[0];
    HWY_UNROLL(8)
    for (std::size_t i = 1; i < kParts; ++i) all = hn::Or(all, parts_[i]);
    return hn::AllTrue(Tag(), hn::Eq(all, hn::Zero(Tag())));
  }

  // Bit w is set if word w is not zero.
  HWY_INLINE unsigned occupied_words() const {
    unsigned vacant = 0;
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kParts; ++i) {
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(Tag(), hn::Eq(parts_[i], hn::Zero(Tag())), bits.data());
      vacant |= unsigned{bits[0]} << (i * kLanes);
    }
    return vacant ^ ((1U << kTileRowWords) - 1);
  }

  // The lowest bit. There must be one.
  HWY_INLINE std::size_t first() const {
    TileRow row;
    store(row);
    const std::size_t word = std::countr_zero(occupied_words());
    return word * 64 + std::countr_zero(row.words[word]);
  }

  // The union, over every d, of these bits moved up by d + 1 positions and kept where element d of `band` has them.
  HWY_INLINE TileVector through_band(std::span<const TileRow> band) const {
    alignas(64) static constexpr std::array<std::uint64_t, kTileRowWords> kLaneBelow{kLanes - 1, 0, 1, 2, 3, 4, 5, 6};
    const auto rotation = hn::IndicesFromVec(Tag(), hn::Load(Tag(), kLaneBelow.data()));
    TileVector result;
    Part previous = hn::Zero(Tag());
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < kParts; ++i) {
      const Part rotated = hn::TableLookupLanes(parts_[i], rotation);
      Part below = hn::IfThenElse(hn::FirstN(Tag(), 1), previous, rotated);
      Part moved = parts_[i];
      previous = rotated;
      for (const TileRow& ends : band) {
        moved = hn::Or(hn::ShiftLeft<1>(moved), hn::ShiftRight<63>(below));
        below = hn::ShiftLeft<1>(below);
        result.parts_[i] = hn::OrAnd(result.parts_[i], moved, hn::Load(Tag(), &ends.words[i * kLanes]));
      }
    }
    return result;
  }

  // Transposes eight squares of 64 × 64 bits that lie side by side: bit b of row r becomes bit r of row b.
  static HWY_INLINE void transpose_words(std::span<TileRow, 64> rows) {
    std::uint64_t low_halves = 0xFFFFFFFF;
    for (int half = 32; half > 0; half /= 2, low_halves ^= low_halves << half) {
      for (int upper = 0; upper < 64; upper = (upper + half + 1) & ~half) {
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < kTileRowWords; i += kLanes) {
          const Part top = hn::Load(Tag(), &rows[upper].words[i]);
          const Part bottom = hn::Load(Tag(), &rows[upper + half].words[i]);
          const Part swapped = hn::And(hn::Xor(hn::ShiftRightSame(top, half), bottom), hn::Set(Tag(), low_halves));
          hn::Store(hn::Xor(top, hn::ShiftLeftSame(swapped, half)), Tag(), &rows[upper].words[i]);
          hn::Store(hn::Xor(bottom, swapped), Tag(), &rows[upper + half].words[i]);
        }
      }
    }
  }

 private:
  using Tag = hn::CappedTag<std::uint64_t, kTileRowWords>;
  using Part = hn::Vec<Tag>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  static constexpr std::size_t kParts = kTileRowWords / kLanes;

  std::array<Part, kParts> parts_;
};

}  // namespace cyk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
