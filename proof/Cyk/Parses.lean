import Cyk.Grammar

/-!
# Parse trees

`Parses` says the same as `Yields`, by trees instead of rewriting, which suits induction better.
-/

namespace Cyk

/-- There is a tree for each symbol of the form, and their leaves in order are the word. -/
inductive Parses (g : Grammar) : Form → Word → Prop where
  | nil : Parses g [] []
  | leaf {terminal : Terminal} {token : Token} {form : Form} {word : Word} :
      terminal.has token → Parses g form word →
      Parses g (.terminal terminal :: form) (token :: word)
  | node {rule : Rule} {form : Form} {front back : Word} :
      rule ∈ g.rules → Parses g rule.body front → Parses g form back →
      Parses g (.nonterminal rule.head :: form) (front ++ back)

variable {g : Grammar} {form left right result : Form} {word front back : Word}

theorem Parses.append (first : Parses g left front) (second : Parses g right back) :
    Parses g (left ++ right) (front ++ back) := by
  induction first with
  | nil => exact second
  | leaf has _ rest => exact .leaf has rest
  | node member body _ _ rest => rw [List.append_assoc]; exact .node member body rest

theorem Parses.split (parses : Parses g (left ++ right) word) :
    ∃ front back, word = front ++ back ∧ Parses g left front ∧ Parses g right back := by
  induction left generalizing word with
  | nil => exact ⟨[], word, rfl, .nil, parses⟩
  | cons symbol left splitRest =>
    cases parses with
    | leaf has rest =>
      obtain ⟨front, back, rfl, first, second⟩ := splitRest rest
      exact ⟨_ :: front, back, rfl, .leaf has first, second⟩
    | node member body rest =>
      obtain ⟨front, back, rfl, first, second⟩ := splitRest rest
      exact ⟨_ ++ front, back, by simp, .node member body first, second⟩

theorem parses_nil : Parses g [] word ↔ word = [] :=
  ⟨fun parses => by cases parses; rfl, fun empty => empty ▸ .nil⟩

theorem parses_terminal {terminal : Terminal} :
    Parses g [.terminal terminal] word ↔ ∃ token, word = [token] ∧ terminal.has token := by
  constructor
  · intro parses
    cases parses with
    | leaf has rest => exact ⟨_, by rw [parses_nil.mp rest], has⟩
  · rintro ⟨token, rfl, has⟩
    exact .leaf has .nil

theorem parses_nonterminal {name : Nonterminal} :
    Parses g [.nonterminal name] word ↔ ∃ body, ⟨name, body⟩ ∈ g.rules ∧ Parses g body word := by
  constructor
  · intro parses
    cases parses with
    | node member body rest => exact ⟨_, member, by simpa [parses_nil.mp rest] using body⟩
  · rintro ⟨body, member, parses⟩
    simpa using Parses.node member parses .nil

theorem Derives.trans (first : Derives g form left) (second : Derives g left result) :
    Derives g form result := by
  induction first with
  | refl => exact second
  | step before after member _ rest => exact .step before after member (rest second)

theorem Derives.within (derives : Derives g form result) (left right : Form) :
    Derives g (left ++ form ++ right) (left ++ result ++ right) := by
  induction derives with
  | refl => exact .refl _
  | step before after member _ rest =>
    simpa using Derives.step (left ++ before) (after ++ right) member (by simpa using rest)

theorem Spells.append (first : Spells left front) (second : Spells right back) :
    Spells (left ++ right) (front ++ back) := by
  induction first with
  | nil => exact second
  | cons has _ rest => exact .cons has rest

theorem Yields.append (first : Yields g left front) (second : Yields g right back) :
    Yields g (left ++ right) (front ++ back) := by
  obtain ⟨leftResult, derivesLeft, spellsLeft⟩ := first
  obtain ⟨rightResult, derivesRight, spellsRight⟩ := second
  refine ⟨leftResult ++ rightResult, ?_, spellsLeft.append spellsRight⟩
  exact (derivesLeft.within [] right).trans (by simpa using derivesRight.within leftResult [])

theorem Parses.yields (parses : Parses g form word) : Yields g form word := by
  induction parses with
  | nil => exact ⟨[], .refl _, .nil⟩
  | leaf has _ rest => exact Yields.append ⟨_, .refl _, .cons has .nil⟩ rest
  | node member _ _ body rest =>
    obtain ⟨result, derives, spells⟩ := body.append rest
    exact ⟨result, .step [] _ member derives, spells⟩

theorem Spells.parses (spells : Spells form word) : Parses g form word := by
  induction spells with
  | nil => exact .nil
  | cons has _ rest => exact .leaf has rest

theorem Yields.parses (yields : Yields g form word) : Parses g form word := by
  obtain ⟨result, derives, spells⟩ := yields
  induction derives with
  | refl => exact spells.parses
  | step before after member _ rest =>
    obtain ⟨_, _, rfl, upToBody, afterBody⟩ := (rest spells).split
    obtain ⟨_, _, rfl, beforeBody, body⟩ := upToBody.split
    exact (beforeBody.append (parses_nonterminal.mpr ⟨_, member, body⟩)).append afterBody

theorem yields_iff_parses : Yields g form word ↔ Parses g form word :=
  ⟨Yields.parses, Parses.yields⟩

end Cyk
