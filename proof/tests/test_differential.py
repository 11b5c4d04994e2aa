"""Every engine agrees with the compiled proved recognizer, cell by cell."""

from random import Random

import pytest

from . import grammars
from .grammars import Rule, Word, as_inputs, as_textbook
from .programs import ENGINES, certify, cyk, lines_after, reference, verdicts

# The nonterminal, start and length of everything in a table.
Entries = set[tuple[str, int, int]]

SHORT_LENGTHS = (1, 2, 3, 5, 8, 13, 21)
LENGTHS_AT_WORD_EDGES = (63, 64, 65, 129)


def proved_tables(rules: list[Rule], words: list[Word]) -> list[Entries]:
    result = reference(grammars.as_reference_file(rules, words))
    if result.returncode != 0:
        raise AssertionError(result.stderr)
    return [
        {
            (name.strip("<>"), int(start), int(length))
            for start, length, *names in map(str.split, lines_after("cell ", table))
            for name in names
        }
        for table in result.stdout.split("verdict ")[:-1]
    ]


def engine_tables(rules: list[Rule], words: list[Word], engine: str) -> list[Entries]:
    return [
        {
            (name, start, length)
            for length, row in enumerate(answer["table"], 1)
            for start, cell in enumerate(row)
            for name in cell
        }
        for answer in cyk("table", as_textbook(rules), as_inputs(words), "--engine", engine)
    ]


def table_by_verdicts(rules: list[Rule], word: Word, engine: str) -> Entries:
    """Asks about each factor from each nonterminal, which an engine with no table can answer."""
    spans = [(start, n) for n in range(len(word) + 1) for start in range(len(word) - n + 1)]
    factors = as_inputs([word[start : start + length] for start, length in spans])
    entries: Entries = set()
    for name in {head for head, _ in rules}:
        answers = verdicts(as_textbook(rules), factors, "--start", name, "--engine", engine)
        entries |= {(name, *span) for span, yes in zip(spans, answers, strict=True) if yes}
    return entries


def random_word(random: Random, length: int) -> Word:
    return tuple(random.choices(grammars.TERMINALS, k=length))


@pytest.mark.parametrize("seed", range(100))
def test_tables(seed: int) -> None:
    random = Random(seed)
    rules = grammars.random_cnf(random)
    lengths = SHORT_LENGTHS + (LENGTHS_AT_WORD_EDGES if seed < 12 else ())
    words = [random_word(random, length) for length in lengths]
    words.append((*random_word(random, 4), "z", *random_word(random, 4)))
    expected = [{entry for entry in table if entry[2] > 0} for table in proved_tables(rules, words)]
    for engine in ("auto", "textbook", "cyk"):
        assert engine_tables(rules, words, engine) == expected, engine


@pytest.mark.parametrize("seed", range(100, 140))
def test_verdicts_on_every_factor(seed: int) -> None:
    random = Random(seed)
    rules = grammars.random_cnf(random)
    word = random_word(random, 16)
    [expected] = proved_tables(rules, [word])
    for engine in ENGINES:
        assert table_by_verdicts(rules, word, engine) == expected, engine


@pytest.mark.parametrize("seed", range(60))
def test_any_grammar_through_its_normal_form(seed: int) -> None:
    inputs = as_inputs(grammars.all_words(5))
    grammar = as_textbook(grammars.random_grammar(Random(seed)))
    [normal] = cyk("cnf", grammar, [])
    _, certificate = certify(normal["grammar"], inputs)
    proved = lines_after("verdict ", reference(certificate).stdout)
    for engine in ENGINES:
        answers = verdicts(grammar, inputs, "--engine", engine)
        assert answers == [verdict == "accepted" for verdict in proved], engine


def test_the_recognizer_refuses_other_forms() -> None:
    for body in (("a", "S"), ("S",), ("S", "S", "S"), ()):
        rules: list[Rule] = [("S", ("S", "S")), ("S", body)]
        result = reference(grammars.as_reference_file(rules, [("a",)]))
        assert result.returncode == 2
        assert "not in Chomsky normal form" in result.stderr
