// A grammar with the cyk engine made ready for it.
#pragma once

#include "engines/cyk/cyk_engine.h"

namespace cyk::test {

struct Prepared {
  explicit Prepared(Grammar source) : grammar(std::move(source)) {}

  Grammar grammar;
  BinaryForm form{grammar};
  Alphabet alphabet{grammar};
  CykEngine engine{form, alphabet};
};

}  // namespace cyk::test
