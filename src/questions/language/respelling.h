// Lets two grammars be compared although they cut their inputs differently.
//
// One may have the terminal `aa` where the other has `a a`, or read words where the other reads code points. Such a
// terminal is replaced by a hidden symbol that derives the other grammar's tokens.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "parser/parser.h"

namespace cyk::questions {

// It refers to `own`.
class Respelling {
 public:
  Respelling(const Parser& own, const Parser& other);

  const Parser& original() const { return own_; }
  // In tokens that the other grammar can have.
  const Parser& parser() const { return respelled_ ? *respelled_ : own_; }
  // For the user, if some terminal became several tokens.
  const std::optional<std::string>& note() const { return note_; }
  bool changes_tokens() const { return respelled_ != nullptr; }
  // If it does: a sentence of `parser`, in the tokens of the original.
  std::vector<std::string> original_tokens(const Input& sentence, Budget& budget) const;

 private:
  const Parser& own_;
  std::unique_ptr<const Parser> respelled_;
  std::optional<std::string> note_;
};

// Whether the grammars have the same classes of unknown words, or none. If not, they may differ on a word that neither
// has, which no search tries.
bool read_unknown_words_alike(const Grammar& one, const Grammar& other);

}  // namespace cyk::questions
