// Says in a few words what could have come next.
#pragma once

#include <string>

#include "forest/chart.h"

namespace cyk {

// Such as "'-', DIGIT or white space". A rule of the user's that lists many of the terminals stands for them.
std::string describe_expected(const BinaryForm& form, const Verdict& verdict);

}  // namespace cyk
