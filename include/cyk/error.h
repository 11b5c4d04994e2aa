#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "cyk/export.h"

namespace cyk::v1 {

/// All that the library throws. `what()` is the whole report, with the line and a caret if there is a place.
class CYK_API Error : public std::runtime_error {
 public:
  enum class Kind {
    usage,    ///< Options that make no sense, or a question that this grammar cannot answer.
    grammar,  ///< A grammar that cannot be read or used.
    file,     ///< A file that cannot be read or written.
    input,    ///< An input that is not text.
    limit,    ///< Memory, time or size.
  };

  using std::runtime_error::runtime_error;

  Kind kind = Kind::usage;
  std::string message;  ///< The cause alone.
  std::string file;
  std::size_t line = 0;    ///< From 1; 0 if there is no place.
  std::size_t column = 0;  ///< From 1, in code points.
};

}  // namespace cyk::v1
