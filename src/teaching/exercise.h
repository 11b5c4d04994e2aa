// Makes up a CYK exercise: a small grammar in CNF, and a word whose table punishes the usual mistakes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/budget.h"
#include "grammar/grammar.h"

namespace cyk {

constexpr std::size_t kShortestExercise = 3;
constexpr std::size_t kLongestExercise = 12;
constexpr std::size_t kFewestExerciseSymbols = 3;
constexpr std::size_t kMostExerciseSymbols = 8;

struct ExerciseOptions {
  std::uint64_t seed = 0;
  std::size_t length = 5;
  std::size_t nonterminals = 4;
  std::optional<bool> accepted;  // by default the seed decides, and two in three are
};

struct Exercise {
  Grammar grammar;
  std::string word;
};

// The same options give the same exercise on every machine.
Exercise make_exercise(const ExerciseOptions& options, Budget& budget);

}  // namespace cyk
