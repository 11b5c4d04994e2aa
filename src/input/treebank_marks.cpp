#include "input/treebank_marks.h"

#include "base/text.h"

namespace cyk {

std::optional<std::string_view> find_directive(const Grammar& grammar, std::string_view name) {
  for (const std::string_view directive : grammar.traits().directives) {
    const std::size_t end = find_space(directive, 0, true);
    if (directive.substr(0, end) == name) return trim(directive.substr(end));
  }
  return std::nullopt;
}

std::string with_brackets_named(std::string_view word) {
  std::string named;
  for (const char byte : word) {
    if (byte == '(' || byte == ')') {
      named += byte == '(' ? "-LRB-" : "-RRB-";
    } else {
      named += byte;
    }
  }
  return named;
}

}  // namespace cyk
