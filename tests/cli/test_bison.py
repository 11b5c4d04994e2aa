"""The LALR(1) verdict and yacc's precedence, against Bison itself."""

import itertools
import subprocess
from random import Random

import pytest

from .plain_analysis import PlainAnalysis, random_rules

OPERATORS = "+-*/<^"

# It prints the rules' numbers in the order of their reductions, for each line of tokens.
PROLOGUE = """%{
#include <stdio.h>
static const char *next;
static int yylex(void) { return *next == '\\n' ? 0 : *next++; }
static void yyerror(const char *message) { (void)message; }
%}
"""
EPILOGUE = """%%
int main(void) {
  for (char line[999]; (next = fgets(line, sizeof line, stdin));) puts(yyparse() == 0 ? "" : "rejected");
}
"""


def as_yacc(rules, declarations="", overrides=None):
    lines = [declarations, "%%"]
    for number, (head, body) in enumerate(rules):
        symbols = " ".join(symbol if symbol.isupper() else f"'{symbol}'" for symbol in body) or "%empty"
        lines.append(f'{head} : {symbols} {(overrides or {}).get(number, "")} {{ printf("{number} "); }} ;')
    return PROLOGUE + "\n".join(lines) + "\n" + EPILOGUE


def bison_finds_conflict(path, *options):
    done = subprocess.run(["bison", "-fsyntax-only", *options, path], capture_output=True, text=True, check=True)
    return "reduce conflict" in done.stderr


def test_verdicts_on_random_grammars(cyk, tmp_path):
    path, verdicts = tmp_path / "random.y", []
    for seed in range(200):
        rules = random_rules(Random(seed))
        if "S" not in PlainAnalysis(rules).productive:
            continue
        path.write_text(as_yacc(rules))
        [answer] = cyk.json("info", path)
        assert answer["classes"]["lalr1"] == (not bison_finds_conflict(path)), rules
        verdicts.append(answer["classes"]["lalr1"])
    assert min(verdicts.count(True), verdicts.count(False)) > 40


def random_precedence(random, tokens, rule_count):
    """Declarations that leave some tokens out, and %prec for some rules."""
    tokens = [f"'{token}'" for token in random.sample(tokens, len(tokens) - random.randrange(2))] + ["TIGHT"]
    random.shuffle(tokens)
    overrides = {random.randrange(rule_count): f"%prec {random.choice(tokens)}" for _ in range(2)}
    lines = []
    for token in tokens:
        if not lines or random.randrange(3):
            lines.append(random.choice(["%left", "%left", "%right", "%right", "%nonassoc", "%precedence"]))
        lines[-1] += f" {token}"
    return "\n".join(lines), overrides


def random_expression(random, rules, depth):
    body = random.choice(rules)[1] if depth else "n"
    return "".join(random_expression(random, rules, depth - 1) if symbol == "S" else symbol for symbol in body)


def reductions(node, rules):
    children = node["children"]
    below = [number for child in children if "symbol" in child for number in reductions(child, rules)]
    body = "".join(child.get("symbol") or child["text"].strip("'") for child in children)
    return [*below, str(rules.index((node["symbol"], body)))]


def compare_with_bison(cyk, folder, rules, text, inputs):
    """Returns how many inputs Bison accepted."""
    (folder / "parser.y").write_text(text)
    subprocess.run(["bison", "-Wnone", "-o", "parser.c", "parser.y"], cwd=folder, check=True)
    subprocess.run(["cc", "-w", "-o", "parser", "parser.c"], cwd=folder, check=True)
    lines = "".join(f"{word}\n" for word in inputs)
    bison = subprocess.run([folder / "parser"], input=lines, capture_output=True, text=True, check=True, timeout=60)
    expected = bison.stdout.splitlines()
    spaced = "".join(f"{' '.join(word)}\n" for word in inputs)
    answers = cyk.json("parse", folder / "parser.y", stdin=spaced)
    unparsed = 0
    for word, line, answer in zip(inputs, expected, answers, strict=True):
        if line.endswith("rejected"):
            unparsed += answer["accepted"]
        else:
            assert reductions(answer["trees"][0]["tree"], rules) == line.split(), (text, word)
    assert cyk("parse", folder / "parser.y", stdin=spaced).stderr.count("usual order") == unparsed, text
    return sum(not line.endswith("rejected") for line in expected)


@pytest.mark.parametrize("seed", range(8))
def test_first_trees_of_expressions(cyk, tmp_path, seed):
    random = Random(seed)
    bodies = [*(f"S{operator}S" for operator in OPERATORS), "-S", "S!", "S?S:S", "iS", "iSeS", "(S)", "n"]
    rules = [("S", body) for body in random.sample(bodies, len(bodies))]
    text = as_yacc(rules, *random_precedence(random, OPERATORS + "!?:ie", len(rules)))
    inputs = [random_expression(random, rules, random.randint(1, 3)) for _ in range(150)]
    assert compare_with_bison(cyk, tmp_path, rules, text, inputs) > 50


def test_first_trees_of_random_grammars(cyk, tmp_path):
    inputs = ["".join(word) for length in range(7) for word in itertools.product("ab", repeat=length)]
    grammars = accepted = 0
    for seed in itertools.count():
        random = Random(seed)
        rules = random_rules(random, "ab")
        plain = PlainAnalysis(rules)
        # On a cycle, Bison's parser may never stop.
        if len(plain.useful_rules) < 6 or len(plain.lengths(6)["S"]) < 6 or plain.recursive(whole=True):
            continue
        text = as_yacc(rules, *random_precedence(random, "ab", len(rules)))
        accepted += compare_with_bison(cyk, tmp_path, rules, text, inputs)
        if (grammars := grammars + 1) == 8:
            break
    assert accepted > 50


SUMS = "%right '+'\n%nonassoc '<'\n%%\ne : e '+' e | e '<' e | 'n' ;"


@pytest.mark.parametrize("engine", ["auto", "textbook", "cyk", "earley"])
def test_the_other_trees_follow_once_each(cyk, engine):
    trees = cyk("parse", "--from", "yacc", "-e", SUMS, "n + n + n", "--all", "--engine", engine).stdout
    assert trees.splitlines() == ["(e (e n) + (e (e n) + (e n)))", "(e (e (e n) + (e n)) + (e n))"]


def test_other_commands_ignore_precedence(cyk):
    assert cyk.json("count", "--from", "yacc", "-e", SUMS, "n < n < n")[0]["count"] == "2"


@pytest.mark.parametrize(
    "rules", ["s : a 'x' ; a : a %prec 'x' | 'n' ;", "s : e s 'n' | 'n' 'x' ; e : %empty %prec 'n' ;"]
)
def test_an_automaton_that_loops_gives_way(cyk, rules):
    done = cyk("parse", "--from", "yacc", "-e", f"%left 'n' 'x'\n%%\n{rules}", "n x")
    assert (done.returncode, "usual order" in done.stderr) == (0, True)


def test_check_takes_the_word_of_precedence_on_a_long_expression(cyk):
    def check(text):
        return cyk("check", "--from", "yacc", "-e", SUMS, text, "--verbose")

    long_sum = check(" + ".join("n" * 20_000))
    assert (long_sum.returncode, "automaton accepts" in long_sum.stderr) == (0, True)
    assert check(" < ".join("n" * 500)).returncode == 0
    assert check(" + ".join("n" * 500) + " n").returncode == 1
