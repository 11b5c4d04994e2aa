import Cyk.Recognizer
import Programs.Printer

/-! # `cyk-reference`: runs the proved recognizer, for comparison with the engines -/

open Cyk

def usage := "Usage: cyk-reference FILE

Runs the proved CYK recognizer. FILE ('-' is standard input) is a certificate whose grammar is in
Chomsky normal form; it needs no verdicts or evidence. For each input, this prints a line
'cell START LENGTH NAME...' for every cell that is not empty, and then the verdict."

def printTable (names : Names) (cells : Table) : IO Unit := do
  for (row, length) in cells.zipIdx do
    for (cell, start) in row.zipIdx do
      unless cell.isEmpty do
        IO.println s!"cell {start} {length} {showSequence (cell.map (showName names))}"

def recognizeAll (grammar : Grammar) (file : File) : IO UInt32 := do
  unless IsCnf grammar do throw (.userError "the grammar is not in Chomsky normal form")
  for claim in file.claims do
    printTable file.names (table grammar claim.word)
    IO.println s!"verdict {showVerdict (recognize grammar claim.word)}"
  return 0

def main : List String → IO UInt32 :=
  runOnFile usage recognizeAll
