// The least solution of x = f(x), where f has degree two: the total weight of all trees of a grammar.
//
// Newton's method, one strongly connected component at a time. A step solves one linear system, and a linear
// component needs one step. Digits double with each step, but on the edge of divergence a step gains one bit and the
// result has seven digits, unless it is 1.
#pragma once

#include <span>
#include <vector>

#include "base/budget.h"
#include "base/index.h"

namespace cyk {

using Unknown = Index<struct UnknownTag>;

// Adds its weight × x[left] × x[right] to x[head]. A factor that is none is left out.
struct Monomial {
  Unknown head;
  Unknown left;
  Unknown right;
  double log_weight;
};

// The logarithms of the sums over all trees. A sum without bound is kDiverges.
std::vector<double> sum_all_trees(std::size_t size, std::span<const Monomial> monomials, Budget& budget);

// The logarithms of the weights of the best trees: kDiverges where ever larger trees are ever heavier.
std::vector<double> weigh_best_trees(std::size_t size, std::span<const Monomial> monomials, Budget& budget);

}  // namespace cyk
