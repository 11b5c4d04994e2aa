"""Tables, their explanations, derivations and exercises, against plain definitions."""

import itertools
import math
import random
import unicodedata

import pytest

TEXTBOOK = "examples/textbook.txt"
WORDS = ["".join(letters) for size in range(1, 5) for letters in itertools.product("ab", repeat=size)]


def random_rules(seed):
    """With long, unit and empty rules. Each maps to its weight."""
    draw = random.Random(seed)
    heads = [*"SAB", *draw.choices("SAB", k=5)]
    rules = {(head, "".join(draw.choices("SABab", k=draw.choice([0, 1, 1, 2, 2, 3])))) for head in heads}
    return {rule: draw.choice([0.2, 0.5, 0.9]) for rule in sorted(rules, key=lambda rule: (rule[0] != "S", rule))}


def spelled(rules, weighted=False):
    lines = (f"{head} -> {' '.join(body) or 'ε'}" for head, body in rules)
    return "\n".join(
        f"{line} [{weight}]" if weighted else line for line, weight in zip(lines, rules.values(), strict=True)
    )


def best_weights(rules, word):
    """Of each symbol over each span that it derives."""
    best = {(letter, i, i + 1): 1.0 for i, letter in enumerate(word)}
    spans = sorted(itertools.combinations_with_replacement(range(len(word) + 1), 2), key=lambda span: span[1] - span[0])

    def weigh(body, start, end):
        if not body:
            return float(start == end)
        firsts = ((at, best.get((body[0], start, at))) for at in range(start, end + 1))
        return max((first * weigh(body[1:], at, end) for at, first in firsts if first), default=0)

    for (start, end), _, ((head, body), weight) in itertools.product(spans, range(4), rules.items()):
        if (total := weight * weigh(body, start, end)) > best.get((head, start, end), 0):
            best[head, start, end] = total
    return best


@pytest.mark.parametrize("seed", range(12))
def test_cells_their_weights_and_their_reasons_are_right(cyk, seed):
    rules = random_rules(seed)
    words = WORDS[1::3]
    for word, line in zip(words, cyk.json("table", "-e", spelled(rules, True), *words, "--explain"), strict=True):
        best = best_weights(rules, word)
        for cell in line["cells"]:
            start, end = cell["start"], cell["end"]
            symbols = [symbol for symbol in "ABS" if (symbol, start, end) in best]
            assert cell["symbols"] == line["table"][end - start - 1][start] == symbols
            expected = [math.log(best[symbol, start, end]) for symbol in symbols]
            assert line["log_probs"][end - start - 1][start] == pytest.approx(expected)
            assert [split["at"] for split in cell["splits"]] == list(range(start + 1, end))
            for split in cell["splits"]:
                pairs = {left + right for left in split["left"] for right in split["right"]}
                found = {(rule["head"], rule["left"] + rule["right"]) for rule in split["rules"]}
                assert found == {rule for rule in rules if rule[1] in pairs}
            for use in cell["other_rules"]:
                children = [
                    (child.get("symbol") or child["terminal"], child["start"], child["end"])
                    for child in use["children"]
                ]
                assert (use["head"], "".join(child[0] for child in children)) in rules
                assert all(child in best for child in children)
                assert (use["head"], start, end) not in children
                assert [start] + [child[2] for child in children] == [child[1] for child in children] + [end]
            reasons = [rule for split in cell["splits"] for rule in split["rules"]] + cell["other_rules"]
            assert sorted({rule["head"] for rule in reasons}) == symbols


def check_derivation(forms, rules, heads, side, word):
    assert forms[-1] == list(word)
    for before, after in itertools.pairwise(forms):
        at = [i for i, symbol in enumerate(before) if symbol in heads][0 if side == "left" else -1]
        end = len(after) - (len(before) - at - 1)
        assert (before[:at], before[at + 1 :]) == (after[:at], after[end:])
        assert (before[at], tuple(after[at:end])) in rules


@pytest.mark.parametrize("side", ["left", "right"])
def test_derivations_are_valid_step_by_step_and_have_2n_minus_1_steps_in_cnf(cyk, side):
    checked = 0
    for seed in range(25):
        written = spelled(random_rules(seed))
        for grammar in (written, cyk("cnf", "-e", written).stdout):
            sides = [line.split("->") for line in grammar.splitlines()]
            rules = {
                (head.strip(), tuple(body.replace("ε", "").split()))
                for head, bodies in sides
                for body in bodies.split("|")
            }
            lines = cyk.json("parse", "-e", grammar, *WORDS, "--derivation", side, "--trees", 3)
            for word, line in zip(WORDS, lines, strict=True):
                for tree in line["trees"]:
                    assert tree["derivation"][0] == [sides[0][0].strip()]
                    check_derivation(tree["derivation"], rules, {head for head, _ in rules}, side, word)
                    assert grammar is written or len(tree["derivation"]) - 1 == 2 * len(word) - 1
                    checked += 1
    assert checked > 200


def test_a_cell_is_counted_in_the_layout_shown(cyk):
    def span(*options):
        (cell,) = cyk.json("table", TEXTBOOK, "baaba", *options)[0]["cells"]
        return cell["start"], cell["end"]

    assert span("--cell", "2,3") == span("--cell", "2,3", "--layout", "staircase") == (2, 4)
    assert span("--cell", "(2, 3)") == (2, 4)
    assert span("--cell", "2,3", "--layout", "matrix") == (1, 3)


@pytest.mark.parametrize("cell", ["0,1", "5,2", "3", "a,b", "1,2,3", "99999999999999999999,1"])
def test_a_cell_outside_the_table_is_refused(cyk, cell):
    done = cyk("table", TEXTBOOK, "baaba", "--cell", cell)
    assert (done.returncode, done.stdout) == (2, "")
    assert "cell" in done.stderr


def test_a_table_too_large_to_read_needs_json_or_a_file(cyk, tmp_path):
    word = "ab" * 30
    refused = cyk("table", TEXTBOOK, word)
    assert (refused.returncode, refused.stdout) == (3, "")
    assert "--output" in refused.stderr
    assert len(cyk.json("table", TEXTBOOK, word)[0]["table"]) == 60
    cyk("table", TEXTBOOK, word, "--output", tmp_path / "table.txt")
    assert "(60,1)" in (tmp_path / "table.txt").read_text()


def test_rules_outside_cnf_are_named_and_cnf_is_offered(cyk):
    advice = cyk("table", "-e", "S -> aSb | ε", "ab").stderr
    assert "S → a S b and S → ε" in advice
    assert "--cnf" in advice
    assert cyk.json("table", "-e", "S -> aSb | ε", "ab", "--cnf", "--explain")[0]["rules_outside_cnf"] == []


def test_helper_symbols_of_ebnf_never_show(cyk):
    grammar = ["--from", "abnf", "-e", 'list = item *("," item)\nitem = 1*"a"']
    for options in ([], ["--json"]):
        printed = cyk("table", *grammar, "a,aa", "--explain", *options).stdout
        assert "list → item" in printed
        assert "#" not in printed


def test_wide_characters_line_up(cyk):
    lines = cyk(
        "table", "-e", "句 -> 名詞 動詞\n名詞 -> 猫\n動詞 -> 走る", "猫 走る", "--layout", "matrix"
    ).stdout.splitlines()
    boxed = [line for line in lines if "│" in line or "─" in line]
    assert len({sum(2 if unicodedata.east_asian_width(c) == "W" else 1 for c in line) for line in boxed}) == 1


def test_skipping_pages_through_the_trees(cyk):
    sums = ["parse", "-e", "E -> E+E | n", "n+n+n+n"]
    assert [cyk(*sums, "--skip", skip).stdout for skip in range(6)] == [
        *cyk(*sums, "--all").stdout.splitlines(True),
        "",
    ]


@pytest.mark.parametrize(("length", "nonterminals"), [(3, 3), (3, 8), (5, 4), (12, 3), (12, 8)])
@pytest.mark.parametrize("verdict", ["accepted", "rejected"])
def test_exercises_repeat_and_are_instructive(cyk, length, nonterminals, verdict):
    options = ["--seed", 7, "--length", length, "--nonterminals", nonterminals, "--verdict", verdict]
    (exercise,) = cyk.json("exercise", *options)
    assert [exercise] == cyk.json("exercise", *options)
    (table,) = cyk.json("table", "-e", exercise["grammar"], exercise["input"], "--explain")
    assert (len(table["tokens"]), table["accepted"]) == (length, verdict == "accepted")
    assert table["rules_outside_cnf"] == []
    sizes = [len(cell["symbols"]) for cell in table["cells"]]
    assert min(sizes) == 0
    assert max(sizes) > 1


def test_a_weighted_cell_shows_its_best_tree(cyk):
    grammar = (
        "S -> Worse [0.01] | E Better E [0.99]\nWorse -> a [1.0]\nBetter -> a [0.5] | S [0.5]\nE -> E E [0.5] | ε [0.5]"
    )
    picture = cyk("table", "-e", grammar, "a", "--cell", "1,1", "--format", "html").stdout
    assert "Parse tree: (S (E ε) (Better a) (E ε))" in picture


def test_the_rules_in_an_explanation_count_against_the_memory(cyk):
    names = "SABCDEFGHIJK"
    bodies = " | ".join(f"{left} {right}" for left in names for right in names)
    words = ["table", "-e", "; ".join(f"{head} -> {bodies} | a" for head in names), "a" * 12, "--max-memory", "20M"]
    assert cyk(*words).returncode == 0
    done = cyk(*words, "--explain")
    assert (done.returncode, "explaining the table needs" in done.stderr) == (3, True)


def test_a_symbol_is_never_explained_by_itself(cyk):
    (cell,) = cyk.json("table", "-e", "S -> SAB | SB | a; A -> a | ε; B -> ε", "aa", "--cell", "2,1")[0]["cells"]
    (use,) = cell["other_rules"]
    assert [(child["symbol"], child["end"]) for child in use["children"]] == [("S", 1), ("A", 2), ("B", 2)]
