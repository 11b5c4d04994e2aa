#include "engines/weighted/slot_order.h"

#include <tuple>

namespace cyk {
namespace {

// Pairs can make up groups among themselves.
enum class Fit : std::uint8_t { whole_group, pair, left_over };

struct FamilyMember {
  std::string_view family;
  std::string_view number;
  SymbolId symbol;
  Fit fit = Fit::left_over;
};

}  // namespace

void order_by_family(std::span<SymbolId> symbols, const BinaryForm& form, std::size_t first_slot,
                     std::size_t group_size) {
  std::vector<FamilyMember> members;
  for (const SymbolId symbol : symbols) {
    const std::string_view name = form.is_prefix(symbol) ? std::string_view() : form.grammar().name(symbol);
    const std::size_t stem = name.find_last_not_of("0123456789") + 1;
    members.push_back({name.substr(0, stem), name.substr(stem), symbol});
  }
  std::ranges::stable_sort(members, {}, [](const FamilyMember& member) {
    return std::tuple(member.family, member.number.size(), member.number);
  });
  std::size_t left_over = 0;
  for (std::size_t first = 0, end = 0; first < members.size(); first = end) {
    while (end < members.size() && members[end].family == members[first].family) ++end;
    const std::size_t rest = (end - first) % group_size;
    for (std::size_t i = first; i < end - rest; ++i) members[i].fit = Fit::whole_group;
    if (rest == 2) {
      members[end - 2].fit = members[end - 1].fit = Fit::pair;
    } else {
      left_over += rest;
    }
  }
  std::ranges::stable_sort(members, {}, &FamilyMember::fit);
  const std::size_t filler = std::min((group_size - first_slot % group_size) % group_size, left_over);
  std::ranges::rotate(members, members.end() - static_cast<std::ptrdiff_t>(filler));
  std::ranges::transform(members, symbols.begin(), &FamilyMember::symbol);
}

}  // namespace cyk
