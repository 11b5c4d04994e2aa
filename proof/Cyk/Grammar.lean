/-!
# Grammars, derivations and languages

Every theorem is about these definitions, and nothing proves them right: check them by eye.
-/

namespace Cyk

/-- A code point, an octet, or the number of a word. -/
abbrev Token := Nat

abbrev Word := List Token

abbrev Nonterminal := Nat

/-- A terminal is a set of tokens, given as ranges that include both ends. -/
abbrev Terminal := List (Token × Token)

def Terminal.has (terminal : Terminal) (token : Token) : Bool :=
  terminal.any fun (low, high) => low ≤ token && token ≤ high

inductive Symbol where
  | terminal (tokens : Terminal)
  | nonterminal (name : Nonterminal)
  deriving DecidableEq

/-- A sentential form. -/
abbrev Form := List Symbol

structure Rule where
  head : Nonterminal
  body : Form
  deriving DecidableEq

structure Grammar where
  start : Nonterminal
  rules : Array Rule

/-- The second form comes from the first in any number of steps, each of which replaces the head
of a rule by its body. -/
inductive Derives (g : Grammar) : Form → Form → Prop where
  | refl (form : Form) : Derives g form form
  | step {rule : Rule} (left right : Form) {result : Form} :
      rule ∈ g.rules →
      Derives g (left ++ rule.body ++ right) result →
      Derives g (left ++ [.nonterminal rule.head] ++ right) result

/-- The form is all terminals, and each holds the word's token at its place. -/
inductive Spells : Form → Word → Prop where
  | nil : Spells [] []
  | cons {terminal : Terminal} {token : Token} {form : Form} {word : Word} :
      terminal.has token → Spells form word → Spells (.terminal terminal :: form) (token :: word)

def Yields (g : Grammar) (form : Form) (word : Word) : Prop :=
  ∃ result, Derives g form result ∧ Spells result word

def InLanguage (g : Grammar) (word : Word) : Prop :=
  Yields g [.nonterminal g.start] word

/-- Chomsky normal form: every rule is `A → B C`, `A → a`, or `S → ε` for a start symbol that is on
no right side. -/
def IsCnf (g : Grammar) : Prop :=
  ∀ rule ∈ g.rules,
    match rule.body with
    | [.nonterminal _, .nonterminal _] => True
    | [.terminal _] => True
    | [] => rule.head = g.start ∧ ∀ other ∈ g.rules, .nonterminal g.start ∉ other.body
    | _ => False

end Cyk
