// Evaluates a long list of sums of products of natural numbers, each over the results of earlier ones: modulo sixteen
// primes at a time, a lane for each, or roughly, to learn how many primes the exact result needs.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.h"

namespace cyk {

// Where a value is kept.
using Slot = std::uint32_t;
constexpr Slot kSlotOfOne = 0;

// A word of a sparse vector: which entries it has. They lie in consecutive slots.
struct SparseWord {
  std::uint64_t present = 0;
  Slot first_slot = 0;
};

struct SumsOfProducts {
  // The dot product of two sparse vectors, each given by its word 0, from one entry to another inclusive.
  struct Product {
    const SparseWord* left;
    const SparseWord* right;
    std::uint32_t first_entry;
    std::uint32_t last_entry;
  };
  // It takes the next so many of `products` and of `addends`.
  struct Sum {
    std::uint32_t products = 0;
    std::uint32_t addends = 0;
    std::array<Slot, 2> results{};  // it is stored in both
  };

  std::vector<Sum> sums;
  std::vector<Product> products;
  std::vector<Slot> addends;
  std::size_t slot_count = 1;
};

constexpr std::size_t kResidueLanes = 16;
// Below this a float holds any residue, and a double any sum of 127 products of two that are at most half the modulus.
constexpr std::uint32_t kModulusLimit = 1 << 24;

// Whole numbers, which may be negative.
struct alignas(64) Residues {
  std::array<float, kResidueLanes> lanes;
};

// The last sum modulo each of `moduli`. `slots` is working memory, `slot_count` long.
Residues evaluate_residues(const SumsOfProducts& list, const Residues& moduli, std::span<Residues> slots,
                           Budget& budget);

// At least the number of bits in the last sum, and hardly more; it saturates far beyond any memory. No sum may be zero.
// Takes a quarter of the memory of residues.
std::uint64_t bound_bits(const SumsOfProducts& list, Budget& budget);

}  // namespace cyk
