// The engines that a user can ask for.
#pragma once

namespace cyk {

// A named engine runs or says why it cannot; it never falls back.
enum class Engine { automatic, textbook, cyk, earley };

}  // namespace cyk
