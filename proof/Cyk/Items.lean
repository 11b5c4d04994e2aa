import Cyk.Parses

/-!
# Evidence for a rejected word: a closed set of items

A set that is closed under Earley's rules holds the goal whenever the word is in the language. So
one that lacks the goal refutes it, whoever made the set and whatever else it holds.
-/

namespace Cyk

/-- The first `dot` symbols of a rule's body, over the tokens from `origin` up to `stop`. -/
structure Item where
  rule : Nat
  dot : Nat
  origin : Nat
  stop : Nat
  deriving DecidableEq, Hashable

/-- The symbol after the dot. -/
def Item.next (g : Grammar) (item : Item) : Option Symbol :=
  g.rules[item.rule]?.bind (·.body[item.dot]?)

/-- The rule's head, if the dot is at the end. -/
def Item.finished (g : Grammar) (item : Item) : Option Nonterminal :=
  g.rules[item.rule]?.bind fun rule => if item.dot = rule.body.length then some rule.head else none

def Item.advance (item : Item) (stop : Nat) : Item :=
  { item with dot := item.dot + 1, stop }

def Item.IsGoal (g : Grammar) (length : Nat) (item : Item) : Prop :=
  item.finished g = some g.start ∧ item.origin = 0 ∧ item.stop = length

/-- Every rule of the nonterminal is begun at the position. -/
def Begun (g : Grammar) (items : List Item) (name : Nonterminal) (position : Nat) : Prop :=
  ∀ index rule, g.rules[index]? = some rule → rule.head = name →
    ⟨index, 0, position, position⟩ ∈ items

structure Closed (g : Grammar) (word : Word) (items : List Item) : Prop where
  start : Begun g items g.start 0
  predict : ∀ item ∈ items, ∀ name,
    item.next g = some (.nonterminal name) → Begun g items name item.stop
  scan : ∀ item ∈ items, ∀ terminal token,
    item.next g = some (.terminal terminal) → word[item.stop]? = some token → terminal.has token →
    item.advance (item.stop + 1) ∈ items
  complete : ∀ item ∈ items, ∀ child ∈ items, ∀ name,
    item.next g = some (.nonterminal name) → child.finished g = some name →
    child.origin = item.stop → item.advance child.stop ∈ items

variable {g : Grammar} {word : Word} {items : List Item}

/-- If the rest of an item's rule yields the tokens that come next, its dot reaches the end. -/
theorem Closed.finishes (closed : Closed g word items) {form : Form} {part : Word}
    (parses : Parses g form part) :
    ∀ item ∈ items, ∀ rule seen later, g.rules[item.rule]? = some rule →
      rule.body = seen ++ form → item.dot = seen.length → word.drop item.stop = part ++ later →
      ∃ last ∈ items, last.finished g = some rule.head ∧ last.origin = item.origin ∧
        last.stop = item.stop + part.length := by
  induction parses with
  | nil =>
    intro item member rule seen later found body dot _
    exact ⟨item, member, by simp [Item.finished, found, body, dot], rfl, rfl⟩
  | @leaf terminal token _ _ has _ finishRest =>
    intro item member rule seen later found body dot ahead
    have scanned := closed.scan item member terminal token (by simp [Item.next, found, body, dot])
      (by rw [← List.head?_drop, ahead]; rfl) has
    simpa [Item.advance, Nat.add_assoc, Nat.add_comm 1] using
      finishRest _ scanned rule (seen ++ [.terminal terminal]) later found (by simp [body])
        (by simp [Item.advance, dot]) (by simp only [Item.advance, ← List.drop_drop, ahead]; rfl)
  | @node inner _ front back innerMember _ _ finishInner finishRest =>
    intro item member rule seen later found body dot ahead
    have next : item.next g = some (.nonterminal inner.head) := by
      simp [Item.next, found, body, dot]
    obtain ⟨index, innerFound⟩ := Array.getElem?_of_mem innerMember
    have predicted := closed.predict item member _ next index inner innerFound rfl
    obtain ⟨child, childMember, finished, origin, stop⟩ :=
      finishInner _ predicted inner [] (back ++ later) innerFound rfl rfl (by simp [ahead])
    have completed := closed.complete item member child childMember _ next finished origin
    simpa [Item.advance, stop, Nat.add_assoc] using
      finishRest _ completed rule (seen ++ [.nonterminal inner.head]) later found (by simp [body])
        (by simp [Item.advance, dot])
        (by simp only [Item.advance, stop, ← List.drop_drop, ahead]; simp)

/-- A closed set holds the goal if the word is in the language. -/
theorem Closed.has_goal (closed : Closed g word items) (accepted : InLanguage g word) :
    ∃ item ∈ items, item.IsGoal g word.length := by
  obtain ⟨body, member, parses⟩ := parses_nonterminal.mp (Yields.parses accepted)
  obtain ⟨index, found⟩ := Array.getElem?_of_mem member
  simpa [Item.IsGoal] using
    closed.finishes parses _ (closed.start index _ found rfl) _ [] [] found rfl rfl (by simp)

end Cyk
