#include "bridge.h"

namespace cyk::v1 {

std::string publish(const Diagnostic& diagnostic) {
  std::string text = describe(diagnostic);
  text.pop_back();
  return diagnostic.place ? text : text.substr(text.find(' ') + 1);
}

Error publish(const cyk::Error& error) {
  static_assert(static_cast<int>(Error::Kind::limit) == static_cast<int>(Fault::limit));
  Error published(publish(error.diagnostic()));
  published.kind = static_cast<Error::Kind>(error.fault());
  published.message = error.what();
  if (const std::optional<Place>& place = error.diagnostic().place) {
    published.file = place->file;
    published.line = place->line;
    published.column = place->column;
  }
  return published;
}

}  // namespace cyk::v1
