// Notices a grammar in another format where the textbook reader got it only for want of an extension.
#pragma once

#include <optional>
#include <string_view>

#include "formats/formats.h"

namespace cyk {

// The format whose unmistakable marks the text has. It is for advice only: no file is read by this guess.
std::optional<Format> likely_format(std::string_view text);

}  // namespace cyk
