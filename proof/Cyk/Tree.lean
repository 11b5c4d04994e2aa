import Cyk.Parses

/-!
# Evidence for an accepted word: a tree

The checker replays the tree as a leftmost derivation, in linear time and without recursion on its
depth.
-/

namespace Cyk

/-- A tree is the list of its nodes, each before its children. -/
inductive Node where
  | rule (index : Nat)
  | leaf (token : Token)

/-- Where a replay stopped: the nodes, symbols and tokens that were left. -/
structure Stuck where
  nodes : List Node
  form : Form
  word : Word

/-- Nothing, if the nodes are trees for the form whose leaves are the word. -/
def replay (g : Grammar) (nodes : List Node) (form : Form) (word : Word) : Option Stuck :=
  match nodes, form, word with
  | [], [], [] => none
  | .leaf leaf :: laterNodes, .terminal terminal :: laterForm, token :: laterWord =>
    if leaf = token ∧ terminal.has token then replay g laterNodes laterForm laterWord
    else some ⟨nodes, form, word⟩
  | .rule index :: laterNodes, .nonterminal name :: laterForm, _ =>
    match g.rules[index]? with
    | some rule =>
      if rule.head = name then replay g laterNodes (rule.body ++ laterForm) word
      else some ⟨nodes, form, word⟩
    | none => some ⟨nodes, form, word⟩
  | _, _, _ => some ⟨nodes, form, word⟩

theorem replay_sound {g : Grammar} {nodes : List Node} {form : Form} {word : Word}
    (replayed : replay g nodes form word = none) : Parses g form word := by
  fun_induction replay g nodes form word with
  | case1 => exact .nil
  | case2 _ _ _ _ _ _ matching rest => exact .leaf matching.2 (rest replayed)
  | case4 _ _ _ _ _ found rest =>
    obtain ⟨_, _, rfl, body, later⟩ := (rest replayed).split
    exact .node (Array.mem_of_getElem? found) body later
  | _ => cases replayed

end Cyk
