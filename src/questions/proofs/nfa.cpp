#include "questions/proofs/nfa.h"

#include <map>

namespace cyk::questions {

Expansion::Expansion(const Language& language, std::span<const SymbolId> opaque)
    : language_(language), opaque_letters_(language.grammar().symbol_count()) {
  for (std::size_t i = 0; i < opaque.size(); ++i)
    opaque_letters_[opaque[i]] = SharedLetter(language.vocabulary().size() + i);
  Groups<SymbolId, SymbolId>::Pairs uses;
  for (const RuleId id : grammar().rules()) {
    const Rule rule = grammar().rule(id);
    for (const SymbolId symbol : rule.body) {
      if (!is_leaf(symbol)) uses.emplace_back(rule.head, symbol);
    }
  }
  recursions_ = find_components(Groups<SymbolId, SymbolId>(grammar().symbol_count(), uses));
  for (const ComponentId recursion : recursions_.ids()) exact_.add(expands_exactly(recursion));
}

bool Expansion::expands_exactly(ComponentId recursion) const {
  const std::span<const SymbolId> members = recursions_.members[recursion];
  bool grows_left = false;
  bool grows_right = false;
  for (const SymbolId head : members) {
    for (const RuleId id : grammar().rules_of(head)) {
      const std::span<const SymbolId> body = grammar().rule(id).body;
      for (std::size_t i = 0; i < body.size(); ++i) {
        if (is_leaf(body[i])) continue;
        const bool recurs = recursions_.of[body[i]] == recursion;
        if (recurs ? i > 0 && i + 1 < body.size() : !is_exact(body[i])) return false;
        grows_left = grows_left || (recurs && i > 0);
        grows_right = grows_right || (recurs && i + 1 < body.size());
      }
    }
  }
  return members.size() == 1 || !grows_left || !grows_right;
}

template <class Place>
void Nfa::add_body(RuleId rule, NfaState from, NfaState to, Place place) {
  const std::span<const SymbolId> body = expansion_.grammar().rule(rule).body;
  meter_.add(1 + body.size());
  if (body.empty()) place(Link{SymbolId(), from, to});
  for (std::size_t i = 0; i < body.size(); ++i) {
    const NfaState next = i + 1 == body.size() ? to : NfaState(state_count_++);
    place(Link{body[i], std::exchange(from, next), next});
  }
}

Nfa::Nfa(const Expansion& expansion, SymbolId root, Effort& effort)
    : expansion_(expansion), effort_(effort), meter_(effort) {
  std::uint32_t children = 0;
  for (const RuleId rule : expansion.grammar().rules_of(root)) {
    add_body(rule, kEntry, kExit, [&](Link link) { links_.push_back({link.symbol, link.from, link.to, children++}); });
  }
  while (!links_.empty()) {
    const Link link = links_.back();
    links_.pop_back();
    expand(link);
  }
  arcs_ = {state_count_, arc_list_};
  moves_.resize(state_count_);
  last_visitor_.resize(state_count_);
}

void Nfa::expand(const Link& use) {
  if (!use.symbol.valid() || expansion_.is_leaf(use.symbol)) {
    arc_list_.emplace_back(use.from, Arc{use.symbol, use.to, use.child});
    return;
  }
  const Grammar& grammar = expansion_.grammar();
  const Components<SymbolId>& recursions = expansion_.recursions();
  const auto defer = [&](const Link& link) { links_.push_back({link.symbol, link.from, link.to, use.child}); };
  const ComponentId recursion = recursions.of[use.symbol];
  if (!recursions.cyclic[recursion]) {
    for (const RuleId rule : grammar.rules_of(use.symbol)) add_body(rule, use.from, use.to, defer);
    return;
  }
  std::map<SymbolId, std::size_t> entries;  // the exit is the next state
  for (const SymbolId member : recursions.members[recursion]) entries[member] = (state_count_ += 2) - 2;
  const auto connect = [&](const Link& link) {
    if (const auto entry = entries.find(link.symbol); entry == entries.end()) {
      defer(link);
    } else {
      defer({SymbolId(), link.from, NfaState(entry->second)});
      defer({SymbolId(), NfaState(entry->second + 1), link.to});
    }
  };
  connect(use);
  for (const auto& [member, entry] : entries) {
    for (const RuleId rule : grammar.rules_of(member)) add_body(rule, NfaState(entry), NfaState(entry + 1), connect);
  }
}

const Nfa::Moves& Nfa::moves(NfaState state) {
  if (moves_[state]) return *moves_[state];
  Moves found;
  last_visitor_[state] = state;
  for (std::vector<NfaState> pending{state}; !pending.empty();) {
    const NfaState reached = pending.back();
    pending.pop_back();
    effort_.spend(10 + 5 * arcs_[reached].size());
    found.accepts = found.accepts || reached == kExit;
    for (const Arc& arc : arcs_[reached]) {
      if (arc.leaf.valid()) {
        found.arcs.push_back(arc);
      } else if (std::exchange(last_visitor_[arc.target], state) != state) {
        pending.push_back(arc.target);
      }
    }
  }
  meter_.add(1 + found.arcs.size() / 4);
  return moves_[state].emplace(std::move(found));
}

}  // namespace cyk::questions
