"""cyk-verify confirms what cyk writes, and refuses it once it has been changed."""

import unittest
from collections.abc import Iterator
from random import Random

import grammars
from programs import ENGINES, certify, lines_after, verify

EXPRESSIONS = "E -> E + T | T\nT -> S n | ( E )\nS -> - | ε"
NUMBERS = "number = [sign] 1*digit *2%xE0-10FFFF\nsign = %x2B / %x2D\ndigit = %x30-39\n"


def with_line(lines: list[str], index: int, *replacement: str) -> str:
    return "\n".join([*lines[:index], *replacement, *lines[index + 1 :]])


def edits(fields: list[str], other: str) -> Iterator[list[str]]:
    """The fields with one replaced, inserted or dropped."""
    for index in range(len(fields) + 1):
        yield [*fields[:index], other, *fields[index:]]
    for index in range(len(fields)):
        yield [*fields[:index], other, *fields[index + 1 :]]
        yield [*fields[:index], *fields[index + 1 :]]


class Confirmed(unittest.TestCase):
    def confirm(self, grammar: str, inputs: list[str], *options: str) -> tuple[list[bool], str]:
        """The verdicts, once confirmed, and what cyk-verify printed."""
        answers, certificate = certify(grammar, inputs, *options)
        result = verify(certificate)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        confirmed = lines_after("confirmed: ", result.stdout)
        self.assertEqual([verdict == "accepted" for verdict in confirmed], answers)
        return answers, result.stdout

    def test_random_grammars_under_every_engine(self) -> None:
        words = [*grammars.all_words(5), ("a", "z"), ("z",)]
        for seed in range(80):
            rules = grammars.random_grammar(Random(seed))
            grammar = grammars.as_textbook(rules)
            for engine in ENGINES:
                with self.subTest(seed=seed, engine=engine):
                    _, shown = self.confirm(grammar, grammars.as_inputs(words), "--engine", engine)
                    self.assertEqual(
                        [line.partition(": ")[2] for line in lines_after("rule ", shown)],
                        [f"<{head}> -> {grammars.as_fields(body) or 'ε'}" for head, body in rules],
                    )
                    self.assertEqual(
                        lines_after("input: ", shown),
                        [grammars.as_fields(word) or "ε" for word in words],
                    )

    def test_code_points(self) -> None:
        inputs = ["-12é😀", "7", "", "1 2", "1ééé", "+x"]
        answers, shown = self.confirm(NUMBERS, inputs, "--from", "abnf")
        self.assertEqual(answers, [True, True, False, False, False, False])
        self.assertIn("input: '-12' %xE9 %x1F600\n", shown)
        self.assertIn("%xE0-10FFFF", shown)

    def test_octets(self) -> None:
        answers, shown = self.confirm("s = %xC3 %x80-BF\n", ["é", "e"], "--from", "abnf", "--bytes")
        self.assertEqual(answers, [True, False])
        self.assertIn("input: %xC3 %xA9\n", shown)

    def test_words_that_look_like_the_format(self) -> None:
        grammar = """S -> '"' '<S>' '%x61' '->' 'é' | 'S'"""
        inputs = ['" <S> %x61 -> é', "S", "a \x1b[2J \\u{1B}"]
        answers, shown = self.confirm(grammar, inputs, "--from", "nltk")
        self.assertEqual(answers, [True, True, False])
        self.assertIn(r'input: "a" "\u{1B}[2J" "\u{5C}u{1B}"', shown)

    def test_deep_trees_and_long_rejections(self) -> None:
        depth = 100_000
        nested = "( " * depth + ") " * depth
        answers, _ = self.confirm("S -> ( S ) | ε", [nested, nested + ")"])
        self.assertEqual(answers, [True, False])


class Refused(unittest.TestCase):
    def lines(self, grammar: str, text: str, *options: str) -> list[str]:
        _, certificate = certify(grammar, [text], *options)
        self.assertEqual(verify(certificate).returncode, 0)
        return certificate.split("\n")

    def assert_refused(self, certificate: str, reason: str) -> None:
        result = verify(certificate)
        self.assertEqual(result.returncode, 1, certificate)
        self.assertNotIn("confirmed", result.stdout)
        self.assertIn(reason, lines_after("refused: ", result.stdout)[0])

    def test_a_change_to_a_rule_of_the_tree(self) -> None:
        lines = self.lines(EXPRESSIONS, "( n + - n )")
        rules = [index for index, line in enumerate(lines) if line.startswith("rule ")]
        self.assertEqual(len(set(lines_after("node ", "\n".join(lines)))), len(rules))
        for index in rules:
            _, head, _, *body = lines[index].split()
            changed = [f"rule <X> -> {' '.join(body)}"]
            for other in ('"x"', "<X>"):
                changed += [f"rule {head} -> {' '.join(edit)}" for edit in edits(body, other)]
            for rule in changed:
                self.assert_refused(with_line(lines, index, rule), "the tree has")

    def test_a_change_to_a_token(self) -> None:
        for lines, other in (
            (self.lines(EXPRESSIONS, "n + n"), '"-"'),
            (self.lines(NUMBERS, "-12", "--from", "abnf"), "%x39"),
        ):
            [index] = [index for index, line in enumerate(lines) if line.startswith("input")]
            for tokens in edits(lines[index].split()[1:], other):
                changed = with_line(lines, index, f"input {' '.join(tokens)}")
                self.assert_refused(changed, "the tree has")

    def test_a_change_to_the_verdict(self) -> None:
        accepted = "\n".join(self.lines(EXPRESSIONS, "n"))
        self.assert_refused(accepted.replace("accepted", "rejected"), "the evidence is a tree")
        rejected = "\n".join(self.lines(EXPRESSIONS, "n +"))
        self.assert_refused(rejected.replace("rejected", "accepted"), "there is no tree")

    def test_the_loss_of_any_item(self) -> None:
        cases = [(EXPRESSIONS, "( n + - n"), (EXPRESSIONS, "n ? n"), (EXPRESSIONS, "")]
        for seed in range(8):
            cases.append((grammars.as_textbook(grammars.random_grammar(Random(seed))), "a b a z"))
        for grammar, text in cases:
            lines = self.lines(grammar, text)
            items = [index for index, line in enumerate(lines) if line.startswith("item ")]
            self.assertTrue(items)
            for index in items:
                self.assert_refused(with_line(lines, index), f"it lacks {lines[index]} (")

    def test_a_closed_set_that_holds_the_goal(self) -> None:
        certificate = "\n".join(self.lines(EXPRESSIONS, "n n"))
        self.assert_refused(certificate.replace('input "n" "n"', 'input "n"'), "holds the goal")
