import Cyk.Items
import Std.Data.HashMap
import Std.Data.HashSet

/-!
# Checking that a set of items is closed

Hash tables make the work one look-up for each inference: linear in the items, but for completions.
-/

namespace Cyk

open Std (HashMap HashSet)

section Tables

variable {Key Value : Type} [BEq Key] [Hashable Key] [LawfulBEq Key]

def distinct (keys : List Key) : List Key :=
  (HashSet.ofList keys).toList

theorem mem_distinct {keys : List Key} {key : Key} : key ∈ distinct keys ↔ key ∈ keys := by
  simp [distinct]

/-- The values of each key. -/
def group (pairs : List (Key × Value)) : HashMap Key (List Value) :=
  pairs.foldr (fun (key, value) groups => groups.insert key (value :: groups.getD key [])) ∅

theorem mem_group {pairs : List (Key × Value)} {key : Key} {value : Value} :
    value ∈ (group pairs).getD key [] ↔ (key, value) ∈ pairs := by
  induction pairs with
  | nil => simp [group]
  | cons pair pairs rest =>
    simp only [group, List.foldr_cons, HashMap.getD_insert] at rest ⊢
    grind

end Tables

/-- A nonterminal at a position. -/
abbrev Call := Nonterminal × Nat

def Item.call (g : Grammar) (item : Item) : Option Call :=
  match item.next g with
  | some (.nonterminal name) => some (name, item.stop)
  | _ => none

/-- The call that a finished item answers, and where the answer ends. -/
def Item.answer (g : Grammar) (item : Item) : Option (Call × Nat) :=
  (item.finished g).map fun name => ((name, item.origin), item.stop)

/-- An item that the rules demand and the set lacks. -/
inductive Gap where
  | predicted (missing : Item)
  | advanced (source missing : Item)

/-- The first item that is missing for the start or for a prediction. -/
def predictionGap (g : Grammar) (items : List Item) (present : HashSet Item) : Option Gap :=
  let rulesOf := group (g.rules.toList.zipIdx.map fun (rule, index) => (rule.head, index))
  (distinct ((g.start, 0) :: items.filterMap (·.call g))).findSome? fun (name, position) =>
    (rulesOf.getD name []).findSome? fun index =>
      let wanted : Item := ⟨index, 0, position, position⟩
      if wanted ∈ present then none else some (.predicted wanted)

/-- The positions at which the symbol after an item's dot ends. -/
def stops (g : Grammar) (tokens : Array Token) (answers : HashMap Call (List Nat)) (item : Item) :
    List Nat :=
  match item.next g with
  | some (.terminal terminal) => if tokens[item.stop]?.any terminal.has then [item.stop + 1] else []
  | some (.nonterminal name) => answers.getD (name, item.stop) []
  | none => []

/-- The first item that is missing for a scan or a completion. -/
def advanceGap (g : Grammar) (word : Word) (items : List Item) (present : HashSet Item) :
    Option Gap :=
  let tokens := word.toArray
  let answers := group (distinct (items.filterMap (·.answer g)))
  items.findSome? fun item =>
    (stops g tokens answers item).findSome? fun stop =>
      if item.advance stop ∈ present then none else some (.advanced item (item.advance stop))

def findGap (g : Grammar) (word : Word) (items : List Item) : Option Gap :=
  let present := HashSet.ofList items
  (predictionGap g items present).or (advanceGap g word items present)

variable {g : Grammar} {word : Word} {items : List Item}

theorem begun_of_no_gap (noGap : predictionGap g items (.ofList items) = none) {call : Call}
    (called : call ∈ (g.start, 0) :: items.filterMap (·.call g)) :
    Begun g items call.1 call.2 := by
  intro index rule found head
  simp only [predictionGap, List.findSome?_eq_none_iff, mem_distinct, mem_group] at noGap
  simpa using noGap call called index
    (List.mem_map.mpr ⟨(rule, index), by simpa [List.mem_zipIdx_iff_getElem?], by simp [head]⟩)

theorem closed_of_no_gap (noGap : findGap g word items = none) : Closed g word items := by
  obtain ⟨predicted, advanced⟩ := Option.or_eq_none_iff.mp noGap
  simp only [advanceGap, List.findSome?_eq_none_iff] at advanced
  constructor
  case start => exact begun_of_no_gap predicted List.mem_cons_self
  case predict =>
    intro item member name next
    exact begun_of_no_gap predicted (call := (name, item.stop))
      (List.mem_cons_of_mem _ (List.mem_filterMap.mpr ⟨item, member, by simp [Item.call, next]⟩))
  case scan =>
    intro item member terminal token next found has
    simpa using advanced item member (item.stop + 1) (by simp [stops, next, found, has])
  case complete =>
    intro item member child childMember name next finished origin
    simpa using advanced item member child.stop (by
      simp only [stops, next, mem_group, mem_distinct, List.mem_filterMap]
      exact ⟨child, childMember, by simp [Item.answer, finished, origin]⟩)

end Cyk
