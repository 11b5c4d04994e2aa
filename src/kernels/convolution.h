// One term of the convolution of two sequences.
#pragma once

#include <cstddef>

namespace cyk {

// The sum of one[i] × other[count - 1 - i]. Its last bits depend on the SIMD target.
double dot_with_reversed(const double* one, const double* other, std::size_t count);

}  // namespace cyk
