// What `info` says about a grammar, for people.
#pragma once

#include "document/document.h"
#include "questions/profile.h"

namespace cyk {

// Unless it is `full`, long lists are cut short, and say so.
Document show_profile(const Profile& profile, bool full, Budget& budget);

}  // namespace cyk
