import Programs.Printer

/-! # `cyk-verify`: runs the proved checker on a certificate file -/

open Cyk

def usage := "Usage: cyk-verify FILE

Checks a file written by 'cyk check --certificate FILE' ('-' is standard input), and prints the
grammar and each input that it checked.

Exit status: 0 every verdict is confirmed; 1 one is refused; 2 the file cannot be read."

def verify (grammar : Grammar) (file : File) : IO UInt32 := do
  let certificates ← IO.ofExcept (file.claims.mapM (·.certificate grammar))
  IO.println s!"start: {showName file.names grammar.start}"
  for (rule, index) in grammar.rules.zipIdx do
    IO.println s!"rule {index}: {showRule file.names rule}"
  let mut status := 0
  for certificate in certificates do
    IO.println s!"input: {showWord file.names certificate.word}"
    match findFault certificate with
    | none => IO.println s!"confirmed: {showVerdict certificate.accepted}"
    | some fault =>
      IO.println s!"refused: {showFault file.names certificate fault}"
      status := 1
  return status

def main : List String → IO UInt32 :=
  runOnFile usage verify
