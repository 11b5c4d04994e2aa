// The cost of one call to the C++ library on five tokens, which bench/time_all.py repeats for Python.
#include <benchmark/benchmark.h>

#include "cyk/cyk.h"

namespace {

const cyk::Parser& sums() {
  static const cyk::Parser parser(cyk::Grammar::from_string("E -> E+T | T, T -> T*F | F, F -> (E) | n"),
                                  {.threads = 1});
  return parser;
}

template <auto Method>
void five_tokens(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize((sums().*Method)("n+n*n"));
}

BENCHMARK(five_tokens<&cyk::Parser::check>);
BENCHMARK(five_tokens<&cyk::Parser::parse>);
BENCHMARK(five_tokens<&cyk::Parser::count>);

}  // namespace
