"""`info`, against the textbook's examples and its definitions."""

from random import Random

import pytest

from .plain_analysis import PlainAnalysis, as_textbook, random_rules

EXPRESSIONS = "E -> E + T | T\nT -> T * F | F\nF -> ( E ) | id"
PARSERS = ("ll1", "lr0", "slr1", "lalr1", "lr1")


def info(cyk, grammar, *options):
    [answer] = cyk.json("info", "-e", grammar, *options)
    return answer


def test_random_grammars_against_the_definitions(cyk):
    for seed in range(150):
        rules = random_rules(Random(seed))
        plain, answer = PlainAnalysis(rules), info(cyk, as_textbook(rules))
        # Four nonterminals and bodies of three symbols give a finite language no word over 81 tokens.
        names, lengths = set(plain.names), plain.lengths(170)
        expected = {
            "empty": "S" not in plain.productive,
            "finite": max(lengths["S"], default=0) <= 81,
            "nullable": plain.nullable,
            "unreachable": names - plain.reachable,
            "unproductive": names - plain.productive,
            "useless": names - plain.useful,
            "cyclic": plain.recursive(whole=True),
            "left_recursive": plain.recursive(whole=False),
        }
        assert {key: type(value)(answer[key]) for key, value in expected.items()} == expected, rules
        for name in names:
            assert set(answer["first"][name]) == plain.first(name), rules
            assert set(answer["follow"][name]) == plain.follow(name), rules
            shortest = answer["shortest"][name]
            assert (None if shortest is None else len(shortest.split())) == min(lengths[name], default=None), rules
        sizes = {"ll1": (None, plain.ll1_conflicts()), **plain.lr_sizes()}
        for method, (states, conflicts) in sizes.items():
            parser = answer["parsers"][method]
            assert (parser.get("states"), parser["conflict_count"]) == (states, conflicts), (rules, method)
            assert answer["classes"][method] == (conflicts == 0)


def test_the_input_of_an_lr1_conflict_begins_a_sentence(cyk):
    checked = 0
    for seed in range(60):
        grammar = as_textbook(random_rules(Random(seed)))
        parser = info(cyk, grammar, "--full")["parsers"]["lr1"]
        cells = [(conflict["after"], token) for conflict in parser["conflicts"] for token in conflict["lookaheads"]]
        assert len(cells) == parser["conflict_count"]
        inputs = [f"{after} {token}".removesuffix("$") for after, token in cells]
        answers = cyk.json("check", "-e", grammar, stdin="".join(f"{text}\n" for text in inputs))
        for (_, token), text, answer in zip(cells, inputs, answers, strict=True):
            assert answer["accepted"] or (token != "$" and answer["error"]["token"] == len(text.split())), grammar
            checked += 1
    assert checked > 100


@pytest.mark.parametrize(
    ("grammar", "classes"),
    [
        ("S -> ( S ) | x", "ll1 lr0 slr1 lalr1 lr1"),
        (EXPRESSIONS, "slr1 lalr1 lr1"),
        ("S -> L = R | R\nL -> * R | id\nR -> L", "lalr1 lr1"),
        ("S -> a A d | b B d | a B e | b A e\nA -> c\nB -> c", "lr1"),
        ("S -> A a A b | B b B a\nA -> ε\nB -> ε", "ll1 lalr1 lr1"),
        ("S -> a S a | b S b | ε", ""),
    ],
)
def test_the_classes_of_parsers_are_told_apart(cyk, grammar, classes):
    assert [name for name in PARSERS if info(cyk, grammar)["classes"][name]] == classes.split()


@pytest.mark.parametrize(
    ("grammar", "forms"),
    [
        ("S -> A A | ε\nA -> a", "cnf"),
        ("S -> S S | a | ε", ""),
        ("S -> a", "cnf gnf regular"),
        ("S -> a S S | b", "gnf"),
        ("S -> a b S | ε", "regular"),
        ("S -> S a b | ε", "regular"),
        ("S -> a A | ε\nA -> S b", ""),
    ],
)
def test_forms(cyk, grammar, forms):
    assert [name for name in ("cnf", "gnf", "regular") if info(cyk, grammar)["classes"][name]] == forms.split()


def test_the_dangling_else(cyk):
    [conflict] = info(cyk, "S -> i S e S | i S | a")["parsers"]["lalr1"]["conflicts"]
    assert (conflict["after"], conflict["lookaheads"]) == ("i a", ["e"])
    assert conflict["actions"] == [
        {"action": "shift", "head": "S", "body": ["i", "S", "e", "S"], "dot": 2},
        {"action": "reduce", "head": "S", "body": ["i", "S"]},
    ]


def test_the_slr_table_of_expressions_is_numbered_as_in_the_books(cyk):
    table = info(cyk, EXPRESSIONS, "--table", "slr1")["table"]
    assert len(table) == 12
    assert table[0]["actions"] == {"(": ["s4"], "id": ["s5"]}
    assert table[0]["gotos"] == {"E": 1, "T": 2, "F": 3}
    assert table[1]["actions"] == {"+": ["s6"], "$": ["acc"]}
    assert table[8]["actions"] == {"+": ["s6"], ")": ["s11"]}
    assert table[9]["actions"] == {"+": ["r1"], "*": ["s7"], ")": ["r1"], "$": ["r1"]}


def test_an_ll1_table(cyk):
    assert info(cyk, "S -> a S b | ε", "--table", "ll1")["table"] == {"S": {"a": [1], "b": [2], "$": [2]}}


def test_the_end_marker_is_no_token(cyk):
    answer = info(cyk, "S -> S $ | a")
    assert (answer["end_marker"], answer["follow"]["S"]) == ("$$", ["$", "$$"])


@pytest.mark.parametrize(
    ("rule", "is_ll1"),
    [('s = "1" *("+" "1")', True), ('s = 1*DIGIT "."', True), ('s = *DIGIT "7"', False), ('s = 1*DIGIT "7"', False)],
)
def test_a_repetition_is_a_loop_to_a_top_down_parser(cyk, rule, is_ll1):
    answer = info(cyk, f"{rule}\n", "--from", "abnf")
    assert (answer["classes"]["ll1"], answer["left_recursive"]) == (is_ll1, [])


def test_a_huge_shortest_sentence_is_not_spelled(cyk):
    grammar = "\n".join([*(f"N{i} -> N{i + 1} N{i + 1}" for i in range(80)), "N80 -> a"])
    answer = info(cyk, grammar)
    assert (answer["finite"], answer["shortest"]["N0"], answer["shortest"]["N79"]) == (True, None, "a a")
    assert "1024 tokens" in cyk("info", "-e", grammar).stdout


def test_an_exponential_automaton_is_not_checked(cyk):
    letters = range(20)
    rules = [f"S -> A{i}" for i in letters]
    rules += [f"A{i} -> b{i} | " + " | ".join(f"a{j} A{i}" for j in letters if j != i) for i in letters]
    assert info(cyk, "\n".join(rules))["classes"]["lr1"] is None
    refused = cyk("info", "-e", "\n".join(rules), "--table", "lr0")
    assert (refused.returncode, "too large" in refused.stderr) == (3, True)


@pytest.mark.parametrize("options", [(), ("--table", "ll1"), ("--table", "lr1")])
def test_names_stay_text_in_html(cyk, options):
    page = cyk("info", "-e", "S -> '<script>' S | '<script>'", "--format", "html", *options).stdout
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_long_sets_are_cut_to_a_column(cyk):
    grammar = "S -> " + " | ".join(f"'a_rather_long_keyword_{i}' S" for i in range(10)) + " | 'x'"
    for options, whole in (([], False), (["--full"], True)):
        text = cyk("info", "--from", "nltk", "-e", grammar, *options).stdout
        (row,) = (line for line in text.splitlines() if "{" in line)
        assert ("keyword_9" in row, "… 10 more" in row) == (whole, not whole)
