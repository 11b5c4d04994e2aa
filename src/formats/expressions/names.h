// Decides which rule each name means, among a grammar's own file, the files given by --with, and ABNF's core rules.
//
// Each file is a scope, so that HTTP's `Host` and the `host` of the URI grammar that it borrows from stay apart. A name
// means the rule of its own file, else the core rule, else the first in the other files.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/expressions/syntax.h"

namespace cyk::expressions {

using NameId = Index<struct NameTag>;

struct NamedRule {
  struct Part {
    const Syntax* file;
    ExpressionId body;
  };
  const Syntax* file;
  const Definition* first;
  std::vector<Part> parts;  // alternatives to each other; none if another file's rule has taken its place
  bool is_complete;         // it is more than prose, and more than extensions
};

class Names {
 public:
  // The grammar's own file comes first. `core` is one of the files, or null.
  Names(std::span<const Syntax> files, const Syntax* core);

  const IndexVector<NameId, NamedRule>& rules() const { return rules_; }
  // These give none if there is no such rule.
  NameId find(const Syntax& file, KeyId key) const;
  NameId find(const Syntax& file, std::string_view name) const;
  // Of `<host>` or `<host, see [URI], Section 3.2.2>` within the rule `user`.
  NameId find_cited(const Syntax& file, const Expression& citation, NameId user) const;

 private:
  void add_definition(const Syntax& file, const Definition& definition);
  void take_from_other_files(NameId id);
  bool has_open_prose(const NamedRule::Part& part, NameId user) const;
  NameId find_in(const Syntax& file, std::string_view name) const;
  NameId find_elsewhere(const Syntax& file, std::string_view name) const;
  std::size_t index_of(const Syntax& file) const { return static_cast<std::size_t>(&file - files_.data()); }

  std::span<const Syntax> files_;
  const Syntax* core_;
  std::vector<IndexVector<KeyId, NameId>> scopes_;
  IndexVector<NameId, NamedRule> rules_;
};

}  // namespace cyk::expressions
