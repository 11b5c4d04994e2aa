import Cyk.Parses

/-!
# What a grammar in Chomsky normal form yields

The three facts on which the CYK recurrence rests.
-/

namespace Cyk

variable {g : Grammar} {name : Nonterminal} {form : Form} {word : Word}

instance : Decidable (IsCnf g) :=
  @Array.instDecidableForallForallMemOfDecidablePred _ _ _ fun rule => by
    split <;> infer_instance

theorem IsCnf.shapes (cnf : IsCnf g) (member : ⟨name, form⟩ ∈ g.rules) :
    form = [] ∨ (∃ terminal, form = [.terminal terminal]) ∨
      ∃ left right, form = [.nonterminal left, .nonterminal right] := by
  have shape := cnf _ member
  split at shape <;> simp_all

/-- No nonterminal on a right side has an empty rule. -/
theorem no_empty_rule_on_right (cnf : IsCnf g) {rule : Rule} (member : rule ∈ g.rules)
    (used : .nonterminal name ∈ rule.body) : ⟨name, []⟩ ∉ g.rules := by
  intro empty
  obtain ⟨isStart, unused⟩ := cnf _ empty
  exact unused rule member (isStart ▸ used)

/-- A form that yields the empty word consists only of nonterminals with an empty rule. -/
theorem yields_empty (cnf : IsCnf g) (yields : Yields g form []) :
    ∀ symbol ∈ form, ∃ name, symbol = .nonterminal name ∧ ⟨name, []⟩ ∈ g.rules := by
  have parses := yields.parses
  clear yields
  generalize empty : ([] : Word) = word at parses
  induction parses with
  | nil => simp
  | leaf => cases empty
  | @node rule _ _ _ member _ _ inBody inRest =>
    obtain ⟨rfl, rfl⟩ := List.append_eq_nil_iff.mp empty.symm
    have bodyEmpty : rule.body = [] := List.eq_nil_iff_forall_not_mem.mpr fun symbol used => by
      obtain ⟨_, rfl, emptyRule⟩ := inBody rfl symbol used
      exact no_empty_rule_on_right cnf member used emptyRule
    exact List.forall_mem_cons.mpr ⟨⟨rule.head, rfl, bodyEmpty ▸ member⟩, inRest rfl⟩

theorem yields_empty_iff (cnf : IsCnf g) :
    Yields g [.nonterminal name] [] ↔ ⟨name, []⟩ ∈ g.rules :=
  ⟨fun yields => by simpa using yields_empty cnf yields,
   fun member => (parses_nonterminal.mpr ⟨[], member, .nil⟩).yields⟩

theorem nonempty_on_right (cnf : IsCnf g) {rule : Rule} (member : rule ∈ g.rules)
    (used : .nonterminal name ∈ rule.body) (yields : Yields g [.nonterminal name] word) :
    word ≠ [] := by
  rintro rfl
  exact no_empty_rule_on_right cnf member used ((yields_empty_iff cnf).mp yields)

/-- A nonterminal yields a nonempty word exactly by a terminal rule, or by a binary rule and a
split into two nonempty words. -/
theorem yields_nonempty_iff (cnf : IsCnf g) (nonempty : word ≠ []) :
    Yields g [.nonterminal name] word ↔
      (∃ terminal token,
        ⟨name, [.terminal terminal]⟩ ∈ g.rules ∧ word = [token] ∧ terminal.has token) ∨
      (∃ left right front back,
        ⟨name, [.nonterminal left, .nonterminal right]⟩ ∈ g.rules ∧
        word = front ++ back ∧ front ≠ [] ∧ back ≠ [] ∧
        Yields g [.nonterminal left] front ∧ Yields g [.nonterminal right] back) := by
  rw [yields_iff_parses, parses_nonterminal]
  constructor
  · rintro ⟨body, member, parses⟩
    obtain rfl | ⟨terminal, rfl⟩ | ⟨left, right, rfl⟩ := cnf.shapes member
    · exact absurd (parses_nil.mp parses) nonempty
    · obtain ⟨token, spelled⟩ := parses_terminal.mp parses
      exact .inl ⟨terminal, token, member, spelled⟩
    · obtain ⟨front, back, joined, first, second⟩ := Parses.split (left := [_]) parses
      exact .inr ⟨left, right, front, back, member, joined,
        nonempty_on_right cnf member (by simp) first.yields,
        nonempty_on_right cnf member (by simp) second.yields, first.yields, second.yields⟩
  · rintro (⟨_, token, member, spelled⟩ | ⟨_, _, _, _, member, rfl, _, _, first, second⟩)
    · exact ⟨_, member, parses_terminal.mpr ⟨token, spelled⟩⟩
    · exact ⟨_, member, first.parses.append second.parses⟩

end Cyk
