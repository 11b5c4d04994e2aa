#include "questions/language/solid_form.h"

namespace cyk::questions {

SolidForm::SolidForm(const Language& language, Effort& effort)
    : language_(language), effort_(effort), memory_(effort.budget(), 0, "the table of lengths") {
  gather_pieces();
  find_longest();
  has_.resize(longest_.size());
  lengths_.resize(longest_.size());
}

void SolidForm::gather_pieces() {
  const BinaryForm& form = language_.form();
  Groups<Part, SharedLetter>::Pairs letters;
  Groups<Part, Part>::Pairs units;
  Groups<Part, Pair>::Pairs pairs;
  const auto add_letters = [&](Part part, SymbolId terminal) {
    for (const SharedLetter letter : language_.letters(terminal)) letters.emplace_back(part, letter);
  };
  for (const SymbolId symbol : form.symbols()) {
    const Part part = part_of(symbol);
    if (form.is_terminal(symbol)) add_letters(part, symbol);
    for (const SymbolId child : form.unit_children(symbol)) {
      if (form.is_terminal(child)) {
        add_letters(part, child);
      } else if (part_of(child) != part) {
        units.emplace_back(part, part_of(child));
      }
    }
    for (const BinaryRuleId id : form.rules_of(symbol)) {
      const BinaryRule& rule = form.rule(id);
      if (rule.is_pair()) pairs.emplace_back(part, Pair{part_of(rule.left), part_of(rule.right)});
    }
  }
  const std::size_t count = form.unit_components().ids().size();
  letters_ = {count, letters};
  units_ = {count, units};
  pairs_ = {count, pairs};
}

// Parts that use each other have no longest word if one of them puts another beside something that is not empty.
void SolidForm::find_longest() {
  longest_.resize(pairs_.size());
  Groups<Part, Part>::Pairs uses;
  for (const Part part : parts()) {
    for (const Part child : units_[part]) uses.emplace_back(part, child);
    for (const Pair pair : pairs_[part]) uses.insert(uses.end(), {{part, pair.left}, {part, pair.right}});
  }
  const Components<Part> recursions = find_components(Groups<Part, Part>(longest_.size(), uses));
  for (const ComponentId recursion : recursions.ids()) {
    const std::span<const Part> members = recursions.members[recursion];
    std::uint64_t longest = 0;
    for (const Part part : members) {
      if (!letters_[part].empty()) longest = std::max<std::uint64_t>(longest, 1);
      for (const Part child : units_[part]) longest = std::max(longest, longest_[child]);
      for (const Pair pair : pairs_[part]) {
        longest = std::max(longest, add_lengths(longest_[pair.left], longest_[pair.right]));
      }
    }
    for (const Part part : members) longest_[part] = longest;
    const auto grows = [&](Pair pair) {
      const bool recurs = recursions.of[pair.left] == recursion || recursions.of[pair.right] == recursion;
      return recurs && longest_[pair.left] > 0 && longest_[pair.right] > 0;
    };
    if (std::ranges::any_of(members, [&](Part part) { return std::ranges::any_of(pairs_[part], grows); })) {
      for (const Part part : members) longest_[part] = kHugeLength;
    }
  }
}

bool SolidForm::derives(Part part, std::size_t length) const {
  if (length == 1 && !letters_[part].empty()) return true;
  if (std::ranges::any_of(units_[part], [&](Part child) { return has(child, length); })) return true;
  return std::ranges::any_of(pairs_[part], [&](Pair pair) {
    const std::span<const std::uint32_t> range = split_range(pair, length);
    const auto fits = std::ranges::find_if(range, [&](std::size_t split) { return has(pair.right, length - split); });
    effort_.spend(12 + (fits - range.begin()));
    return fits != range.end();
  });
}

void SolidForm::reach(std::size_t length) {
  for (std::size_t next = parts_by_length_.size(); next <= length; ++next) {
    effort_.spend(100 + 2 * longest_.size());
    std::vector<Part> parts_here;
    for (const Part part : parts()) {
      // An abandoned attempt may have come this far already.
      if (!has(part, next) && next <= longest_[part] && derives(part, next)) {
        bytes_ += 2 * (next - has_[part].size() + sizeof(std::uint32_t) + sizeof(Part));
        memory_.resize(bytes_);
        has_[part].resize(next);
        has_[part].push_back(1);
        lengths_[part].push_back(static_cast<std::uint32_t>(next));
      }
      if (has(part, next)) parts_here.push_back(part);
    }
    parts_by_length_.push_back(std::move(parts_here));
  }
}

}  // namespace cyk::questions
