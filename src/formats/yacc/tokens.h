// Cuts a yacc or Bison file into the tokens that bear on its grammar. Code, comments and types are left out.
#pragma once

#include <string_view>
#include <vector>

#include "formats/reading.h"

namespace cyk::yacc {

struct Token {
  enum class Kind {
    head,  // a name before a colon
    name,
    character,  // with its quotes, like a string
    string,
    directive,  // with its %
    bar,
    end,  // of a rule or a declaration: `;` or `%%`
  };
  Kind kind;
  std::string_view text;
};

std::vector<Token> cut_tokens(Reading& reading);

}  // namespace cyk::yacc
