// The order of symbols among the slots. Any would be right; this one puts like symbols into one word of a bit set, and
// into one group of heads.
#pragma once

#include <span>

#include "transform/binary_form.h"

namespace cyk {

// Sorts symbols whose names differ only in a final number, such as NP-1 and NP-2, into whole groups where it can.
// They are to have the slots from `first_slot` on.
void order_by_family(std::span<SymbolId> symbols, const BinaryForm& form, std::size_t first_slot,
                     std::size_t group_size);

}  // namespace cyk
