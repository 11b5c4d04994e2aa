"""From treebanks and sentences to weights, and from trees to scores."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from cyk._core import ExpectedCounts
from cyk.grammar import Grammar, printed_grammar
from cyk.parser import Parser, as_list
from cyk.report import Call, Input, Path, Report


class Training(NamedTuple):
    """The trained grammar, the log-likelihood before each update, and how many sentences had no parse."""

    grammar: Grammar
    log_likelihoods: list[float]
    unparsed: int


def induce(*treebanks: Path, **options: object) -> Grammar:
    """A probabilistic grammar from files of bracketed trees, with the options of `cyk induce`."""
    return printed_grammar(Call("induce", options=options, operands=treebanks).output(), "nltk")


def eval(gold: Path, test: Path, **options: object) -> Report:
    """The labelled-bracket `precision`, `recall` and `f1` of one file of trees against another."""
    return Report(Call("eval", options=options, operands=[gold, test]))


def train(
    grammar: Grammar, sentences: Iterable[Input], *, iterations: int = 10, threads: int | None = None
) -> Training:
    """Re-estimate the weights by expectation-maximisation."""
    corpus = as_list(sentences)
    return iterate(grammar, iterations, threads, lambda parser: parser.expected_counts(corpus))


def iterate(
    grammar: Grammar, iterations: int, threads: int | None, count: Callable[[Parser], ExpectedCounts]
) -> Training:
    """Alternate `count`, wherever it does its work, with re-estimation."""
    training = Training(Grammar(grammar._core.ready_for_training()), [], 0)
    for _ in range(iterations):
        parser = Parser(training.grammar, threads=threads)
        counts = count(parser)
        likelihoods = [*training.log_likelihoods, counts.log_likelihood]
        training = Training(parser.reestimate(counts), likelihoods, counts.unparsed)
    return training
