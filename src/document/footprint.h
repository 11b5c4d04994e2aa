// About how much memory a document holds.
#pragma once

#include <cstdint>

#include "document/document.h"

namespace cyk {

std::uint64_t footprint(const Document& document);

}  // namespace cyk
