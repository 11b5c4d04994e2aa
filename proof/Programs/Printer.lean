import Programs.Reader

/-!
# Showing grammars, inputs and faults

All text comes from the values that the checker is given, not from the lines of the file.
-/

namespace Cyk

variable (names : Names) (g : Grammar)

def showName (number : Nat) : String :=
  names.spellings.getD number "?"

def showCode (code : Token) : String :=
  (String.ofList (Nat.toDigits 16 code)).toUpper

/-- Only ASCII is shown as itself: a larger number may be an octet or a code point. -/
def isPlain (token : Token) : Bool :=
  ' '.toNat ≤ token && token ≤ '~'.toNat && token != '\''.toNat

def showPlain (tokens : Word) : String :=
  s!"'{String.ofList (tokens.map Char.ofNat)}'"

def showToken (token : Token) : String :=
  if token ≥ firstWord then showName names (token - firstWord)
  else if isPlain token then showPlain [token]
  else s!"%x{showCode token}"

def showSequence (parts : List String) : String :=
  if parts.isEmpty then "ε" else " ".intercalate parts

def showWord (word : Word) : String :=
  showSequence <| (word.splitBy (isPlain · && isPlain ·)).map fun
    | [token] => showToken names token
    | run => showPlain run

def showRanges (ranges : Terminal) : String :=
  "%x" ++ ",".intercalate (ranges.map fun (low, high) =>
    if low = high then showCode low else s!"{showCode low}-{showCode high}")

def showSymbol : Symbol → String
  | .nonterminal name => showName names name
  | .terminal [(low, high)] => if low = high then showToken names low else showRanges [(low, high)]
  | .terminal ranges => showRanges ranges

def showRule (rule : Rule) : String :=
  s!"{showName names rule.head} -> {showSequence (rule.body.map (showSymbol names))}"

def showVerdict (accepted : Bool) : String :=
  if accepted then "accepted" else "rejected"

def showItem (item : Item) : String :=
  let line := s!"item {item.rule} {item.dot} {item.origin} {item.stop}"
  match g.rules[item.rule]? with
  | none => line
  | some rule =>
    let body := rule.body.map (showSymbol names)
    let dotted := showSequence (body.take item.dot ++ "•" :: body.drop item.dot)
    s!"{line} ({showName names rule.head} -> {dotted})"

def showNode : Node → String
  | .leaf token => s!"the leaf {showToken names token}"
  | .rule index =>
    match g.rules[index]? with
    | some rule => s!"rule {index} ({showRule names rule})"
    | none => s!"rule {index}, which does not exist,"

def showStuck (word : Word) (stuck : Stuck) : String :=
  let node := (stuck.nodes.head?.map (showNode names g)).getD "no more nodes"
  let symbol := (stuck.form.head?.map (showSymbol names)).getD "nothing more"
  let token := (stuck.word.head?.map (showToken names)).getD "its end"
  s!"at position {word.length - stuck.word.length} the tree has {node} where the rules ask for " ++
    s!"{symbol} and the input has {token}"

def showFault (certificate : Certificate) : Fault → String
  | .wrongEvidence =>
    if certificate.accepted then "the verdict is accepted, but there is no tree"
    else "the verdict is rejected, but the evidence is a tree"
  | .badTree stuck => showStuck names certificate.grammar certificate.word stuck
  | .holdsGoal goal =>
    s!"the verdict is rejected, but the set holds the goal, {item goal}"
  | .notClosed (.predicted missing) =>
    s!"the set is not closed: it lacks {item missing}, which is predicted"
  | .notClosed (.advanced source missing) =>
    s!"the set is not closed: it lacks {item missing}, which follows from {item source}"
where item := showItem names certificate.grammar

/-- Runs a program on the one file that its arguments name. An unreadable file has status 2. -/
def runOnFile (usage : String) (program : Grammar → File → IO UInt32) : List String → IO UInt32
  | ["--help"] | ["-h"] => IO.println usage *> pure 0
  | [path] =>
    try
      let (grammar, file) ← load path
      program grammar file
    catch error => IO.eprintln s!"{path}: {error}" *> pure 2
  | _ => IO.eprintln usage *> pure 2

end Cyk
