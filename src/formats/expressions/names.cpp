#include "formats/expressions/names.h"

#include <fmt/format.h>

#include "base/text.h"

namespace cyk::expressions {

Names::Names(std::span<const Syntax> files, const Syntax* core) : files_(files), core_(core) {
  for (const Syntax& file : files) {
    scopes_.emplace_back(file.key_count());
    for (const Definition& definition : file.definitions()) add_definition(file, definition);
  }
  for (const NameId id : rules_.ids()) {
    const auto is_open = [&](const NamedRule::Part& part) { return has_open_prose(part, id); };
    if (!rules_[id].is_complete || std::ranges::any_of(rules_[id].parts, is_open)) take_from_other_files(id);
  }
}

void Names::add_definition(const Syntax& file, const Definition& definition) {
  NameId& id = scopes_[index_of(file)][definition.key];
  if (!id.valid()) id = rules_.add({&file, &definition, {}, false});
  NamedRule& rule = rules_[id];
  const bool is_prose = file[definition.body].kind == Expression::Kind::prose;
  const bool completes = !definition.extends && !is_prose;
  // Files that are joined from several standards often both cite a rule and define it.
  if (is_prose && !definition.extends && rule.is_complete) return;
  if (completes && !rule.is_complete) {
    std::erase_if(rule.parts,
                  [&](const NamedRule::Part& part) { return file[part.body].kind == Expression::Kind::prose; });
  }
  if (completes && rule.is_complete && file.format() != Format::iso_ebnf) {
    const bool replaces = file.format() == Format::gbnf;
    file.reading().warn(
        file.reading().offset_of(definition.place),
        fmt::format("{} is defined again; {}", quote(definition.name()),
                    replaces ? "only this definition counts" : "both definitions are taken as alternatives"));
    if (replaces) rule.parts.clear();
  }
  rule.parts.push_back({&file, definition.body});
  rule.is_complete = rule.is_complete || completes;
}

// Prose that cites no rule, as in `token = 1*<any CHAR except CTLs>`.
bool Names::has_open_prose(const NamedRule::Part& part, NameId user) const {
  if (!part.file->has_prose()) return false;
  const Expression& expression = (*part.file)[part.body];
  if (expression.kind == Expression::Kind::prose) return !find_cited(*part.file, expression, user).valid();
  if (expression.kind == Expression::Kind::repetition && part.file->bounds(expression).most == 0) return false;
  return std::ranges::any_of(part.file->parts(expression),
                             [&](ExpressionId inner) { return has_open_prose({part.file, inner}, user); });
}

// The other file's rule takes the place of a definition with prose, and gains the extensions.
void Names::take_from_other_files(NameId id) {
  NamedRule& rule = rules_[id];
  const Syntax& file = *rule.file;
  const auto is_prose = [&](const NamedRule::Part& part) {
    return (*part.file)[part.body].kind == Expression::Kind::prose || has_open_prose(part, id);
  };
  const NameId supplier = find_elsewhere(file, rule.first->name());
  if (supplier == id || (supplier.valid() && rule.is_complete && rules_[supplier].file == core_)) return;
  if (!supplier.valid()) {
    if (std::ranges::any_of(rule.parts, is_prose)) return;
    file.reading().warn(
        file.reading().offset_of(rule.first->place),
        fmt::format("'=/' adds to {}, which is not defined; give its grammar with --with", quote(rule.first->name())));
    return;
  }
  for (const NamedRule::Part& part : std::exchange(rule.parts, {})) {
    if (!is_prose(part)) rules_[supplier].parts.push_back(part);
  }
  scopes_[index_of(file)][rule.first->key] = supplier;
}

NameId Names::find_in(const Syntax& file, std::string_view name) const {
  const KeyId key = file.find_key(name);
  return key.valid() ? scopes_[index_of(file)][key] : NameId();
}

NameId Names::find_elsewhere(const Syntax& file, std::string_view name) const {
  if (core_ != nullptr && file.format() == Format::abnf) {
    if (const NameId id = find_in(*core_, name); id.valid()) return id;
  }
  for (const Syntax& other : files_) {
    if (&other == &file || &other == core_) continue;
    if (const NameId id = find_in(other, name); id.valid() && rules_[id].is_complete) return id;
  }
  return {};
}

NameId Names::find(const Syntax& file, KeyId key) const {
  const NameId own = scopes_[index_of(file)][key];
  return own.valid() ? own : find_elsewhere(file, file.name(key));
}

NameId Names::find(const Syntax& file, std::string_view name) const {
  const NameId own = find_in(file, name);
  return own.valid() ? own : find_elsewhere(file, name);
}

NameId Names::find_cited(const Syntax& file, const Expression& citation, NameId user) const {
  const std::string_view prose = trim(Syntax::inside(file.text(citation)));
  if (const NameId supplied = find_elsewhere(file, prose); supplied.valid()) return supplied;
  if (const NameId own = find_in(file, prose); own.valid() && own != user && file.format() == Format::abnf) return own;
  const std::string_view name = prose.substr(0, prose.find_first_of(", "));
  const std::string remark = to_lower(trim(prose.substr(std::min(name.size() + 1, prose.size()))));
  for (const std::string_view opening : {"see ", "defined in ", "as defined in ", "from ", "[", "rfc"}) {
    if (!remark.starts_with(opening)) continue;
    const NameId supplied = find_elsewhere(file, name);
    const NameId own = find_in(file, name);
    return supplied.valid() || own == user ? supplied : own;
  }
  return {};
}

}  // namespace cyk::expressions
