import Cyk.NormalForm

/-!
# The CYK recognizer, and its proof

It tries every rule at every split of every factor: cubic in the length of the word.
-/

namespace Cyk

abbrev Cell := List Nonterminal

/-- Rows by length, from 0; cells by start. -/
abbrev Table := Array (Array Cell)

def Table.cell? (table : Table) (start length : Nat) : Option Cell :=
  table[length]?.bind (·[start]?)

def Table.cell (table : Table) (start length : Nat) : Cell :=
  (table.cell? start length).getD []

def factor (word : Word) (start length : Nat) : Word :=
  (word.drop start).take length

/-- Whether a rule's body yields the word, where `before split` and `after split` are the cells of
the word's two parts. -/
def fits (word : Word) (before after : Nat → Cell) : Form → Bool
  | [] => word.isEmpty
  | [.terminal terminal] => word.length == 1 && word.all terminal.has
  | [.nonterminal left, .nonterminal right] =>
    (List.range' 1 (word.length - 1)).any fun split =>
      (before split).contains left && (after split).contains right
  | _ => false

/-- One step of the recurrence: a word's cell from the cells of its parts. -/
def step (g : Grammar) (word : Word) (before after : Nat → Cell) : Cell :=
  ((g.rules.toList.filter (fits word before after ·.body)).map (·.head)).eraseDups

def nextRow (g : Grammar) (word : Word) (shorter : Table) (length : Nat) : Array Cell :=
  (Array.range (word.length + 1 - length)).map fun start =>
    step g (factor word start length)
      (fun split => shorter.cell start split)
      (fun split => shorter.cell (start + split) (length - split))

def firstRows (g : Grammar) (word : Word) : Nat → Table
  | 0 => #[]
  | length + 1 =>
    let shorter := firstRows g word length
    shorter.push (nextRow g word shorter length)

def table (g : Grammar) (word : Word) : Table :=
  firstRows g word (word.length + 1)

def recognize (g : Grammar) (word : Word) : Bool :=
  ((table g word).cell 0 word.length).contains g.start

/-- The cell holds exactly the nonterminals that yield the word. -/
def Exact (g : Grammar) (cell : Cell) (word : Word) : Prop :=
  ∀ name, name ∈ cell ↔ Yields g [.nonterminal name] word

variable {g : Grammar} {word : Word} {before after : Nat → Cell}

theorem mem_step {name : Nonterminal} :
    name ∈ step g word before after ↔
      ∃ body, ⟨name, body⟩ ∈ g.rules ∧ fits word before after body := by
  simp only [step, List.mem_eraseDups, List.mem_map, List.mem_filter, Array.mem_toList_iff]
  exact ⟨fun ⟨rule, found, named⟩ => named ▸ ⟨rule.body, found⟩, fun ⟨_, found⟩ => ⟨_, found, rfl⟩⟩

theorem fits_terminal {terminal : Terminal} :
    fits word before after [.terminal terminal] ↔ ∃ token, word = [token] ∧ terminal.has token := by
  match word with
  | [] | [_] | _ :: _ :: _ => simp [fits]

theorem fits_pair {left right : Nonterminal} :
    fits word before after [.nonterminal left, .nonterminal right] ↔
      ∃ split, 0 < split ∧ split < word.length ∧ left ∈ before split ∧ right ∈ after split := by
  simp only [fits, List.any_eq_true, List.mem_range'_1, Bool.and_eq_true, List.contains_iff_mem]
  exact exists_congr fun split => by grind

/-- One step of the recurrence is right if the smaller cells are. -/
theorem step_exact (cnf : IsCnf g)
    (smaller : ∀ split, 0 < split → split < word.length →
      Exact g (before split) (word.take split) ∧ Exact g (after split) (word.drop split)) :
    Exact g (step g word before after) word := by
  intro name
  rw [mem_step]
  constructor
  · rintro ⟨body, member, fitting⟩
    refine (parses_nonterminal.mpr ⟨body, member, ?_⟩).yields
    obtain rfl | ⟨terminal, rfl⟩ | ⟨left, right, rfl⟩ := cnf.shapes member
    · exact parses_nil.mpr (by simpa [fits] using fitting)
    · exact parses_terminal.mpr (fits_terminal.mp fitting)
    · obtain ⟨split, positive, inside, inBefore, inAfter⟩ := fits_pair.mp fitting
      obtain ⟨first, second⟩ := smaller split positive inside
      simpa using (((first left).mp inBefore).append ((second right).mp inAfter)).parses
  · intro yields
    by_cases empty : word = []
    · subst empty
      exact ⟨[], (yields_empty_iff cnf).mp yields, rfl⟩
    obtain ⟨_, token, member, spelled⟩ |
        ⟨left, right, front, back, member, rfl, someFront, someBack, yieldsFront, yieldsBack⟩ :=
      (yields_nonempty_iff cnf empty).mp yields
    · exact ⟨_, member, fits_terminal.mpr ⟨token, spelled⟩⟩
    · have positive := List.length_pos_iff.mpr someFront
      have inside : front.length < (front ++ back).length := by
        simpa using List.length_pos_iff.mpr someBack
      obtain ⟨first, second⟩ := smaller _ positive inside
      exact ⟨_, member, fits_pair.mpr ⟨_, positive, inside,
        (first left).mpr (by simpa using yieldsFront),
        (second right).mpr (by simpa using yieldsBack)⟩⟩

theorem size_firstRows (count : Nat) : (firstRows g word count).size = count := by
  induction count <;> simp_all [firstRows]

theorem firstRows_exact (cnf : IsCnf g) (count : Nat) :
    ∀ start length, length < count → start + length ≤ word.length →
      ∃ cell, (firstRows g word count).cell? start length = some cell ∧
        Exact g cell (factor word start length) := by
  induction count with
  | zero => simp
  | succ count shorter =>
    intro start length short inside
    simp only [firstRows, Table.cell?, Array.getElem?_push, size_firstRows]
    split
    case isFalse => exact shorter start length (by omega) inside
    subst length
    have inRow : start < word.length + 1 - count := by omega
    refine ⟨_, by simp [nextRow, inRow]; rfl, step_exact cnf fun split positive small => ?_⟩
    have small : split < count := by simp only [factor, List.length_take] at small; omega
    obtain ⟨_, foundFront, front⟩ := shorter start split small (by omega)
    obtain ⟨_, foundBack, back⟩ := shorter (start + split) (count - split) (by omega) (by omega)
    constructor
    · simpa [Table.cell, foundFront, factor, List.take_take, Nat.min_eq_left (Nat.le_of_lt small)]
        using front
    · simpa [Table.cell, foundBack, factor, List.drop_take] using back

/-- The table has a cell for every factor of the word, and each holds exactly the nonterminals that
yield it. -/
theorem table_exact (cnf : IsCnf g) {start length : Nat} (inside : start + length ≤ word.length) :
    ∃ cell, (table g word).cell? start length = some cell ∧
      Exact g cell (factor word start length) :=
  firstRows_exact cnf _ start length (by omega) inside

/-- The recognizer accepts a word, the empty one too, if and only if it is in the language. -/
theorem recognize_iff (cnf : IsCnf g) : recognize g word ↔ InLanguage g word := by
  obtain ⟨cell, found, exact⟩ :=
    table_exact (word := word) (start := 0) (length := word.length) cnf (by omega)
  simpa [recognize, Table.cell, found, factor, InLanguage] using exact g.start

end Cyk
