import Cyk.Closure
import Cyk.Tree

/-!
# Certificates, and the checker that `cyk-verify` runs

The grammar may be any context-free grammar: long, unit and empty rules and cycles are allowed.
-/

namespace Cyk

inductive Evidence where
  | tree (nodes : List Node)
  | items (items : List Item)

structure Certificate where
  grammar : Grammar
  word : Word
  accepted : Bool
  evidence : Evidence

/-- Why a certificate is refused. -/
inductive Fault where
  | wrongEvidence
  | badTree (stuck : Stuck)
  | notClosed (gap : Gap)
  | holdsGoal (goal : Item)

instance (g : Grammar) (length : Nat) (item : Item) : Decidable (item.IsGoal g length) :=
  inferInstanceAs (Decidable (_ ∧ _))

/-- The checker. Its yes is `none`. -/
def findFault (certificate : Certificate) : Option Fault :=
  let { grammar, word, accepted, evidence } := certificate
  match accepted, evidence with
  | true, .tree nodes => (replay grammar nodes [.nonterminal grammar.start] word).map .badTree
  | false, .items items =>
    let length := word.length
    ((items.find? (·.IsGoal grammar length)).map .holdsGoal).or
      ((findGap grammar word items).map .notClosed)
  | _, _ => some .wrongEvidence

variable {certificate : Certificate}

/-- A confirmed acceptance is right. -/
theorem accepted_sound (confirmed : findFault certificate = none)
    (verdict : certificate.accepted = true) :
    InLanguage certificate.grammar certificate.word := by
  obtain ⟨grammar, word, _, nodes | items⟩ := certificate <;> subst verdict
  · exact (replay_sound (by simpa [findFault] using confirmed)).yields
  · cases confirmed

/-- A confirmed rejection is right. -/
theorem rejected_sound (confirmed : findFault certificate = none)
    (verdict : certificate.accepted = false) :
    ¬InLanguage certificate.grammar certificate.word := by
  obtain ⟨grammar, word, _, nodes | items⟩ := certificate <;> subst verdict
  · cases confirmed
  · intro accepted
    simp only [findFault, Option.or_eq_none_iff, Option.map_eq_none_iff] at confirmed
    obtain ⟨goal, member, isGoal⟩ := (closed_of_no_gap confirmed.2).has_goal accepted
    exact List.find?_eq_none.mp confirmed.1 goal member (decide_eq_true isGoal)

end Cyk
