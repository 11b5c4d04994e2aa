"""Against NLTK itself, on seeded random grammars."""

import itertools
import random

import nltk
import pytest
from nltk.grammar import Nonterminal, ProbabilisticProduction, Production

import cyk
import cyk.nltk

HEADS = [Nonterminal(name) for name in "SAB"]
SENTENCES = [list(word) for length in range(1, 6) for word in itertools.product("ab", repeat=length)]


def random_productions(chance, shortest_body):
    bodies = {(HEADS[1], ("a",)): None, (HEADS[2], ("b",)): None}
    for head in HEADS * 2:
        bodies[head, tuple(chance.choices([*HEADS, "a", "b"], k=chance.randint(shortest_body, 3)))] = None
    return list(bodies)


@pytest.mark.parametrize("shortest_body", [0, 1])
def test_the_same_trees(shortest_body):
    chance, compared = random.Random(shortest_body), 0
    while compared < 1500:
        grammar = nltk.CFG(HEADS[0], [Production(*rule) for rule in random_productions(chance, shortest_body)])
        ours, theirs = cyk.nltk.ChartParser(grammar), nltk.ChartParser(grammar)
        counter = cyk.Parser(cyk.Grammar.from_nltk(grammar))
        for sentence in SENTENCES:
            if counter.count(sentence) <= 100:
                trees = sorted(map(repr, ours.parse(sentence)))
                assert trees == sorted(map(repr, theirs.parse(sentence))), (grammar.productions(), sentence)
                compared += len(trees)


def test_the_same_viterbi_probabilities():
    chance, compared = random.Random(2), 0
    while compared < 200:
        rules = {rule: chance.random() for rule in random_productions(chance, 1)}
        total = {head: sum(weight for (own, _), weight in rules.items() if own == head) for head in HEADS}
        productions = [ProbabilisticProduction(*rule, prob=weight / total[rule[0]]) for rule, weight in rules.items()]
        grammar = nltk.PCFG(HEADS[0], productions)
        for sentence, ours in zip(SENTENCES, cyk.nltk.ViterbiParser(grammar).parse_sents(SENTENCES), strict=True):
            theirs = [tree.prob() for tree in nltk.ViterbiParser(grammar).parse(sentence)]
            assert [tree.prob() for tree in ours] == pytest.approx(theirs, rel=1e-6)
            compared += len(theirs)


def test_it_follows_the_interface():
    grammar = nltk.PCFG.fromstring("S -> N 'runs' [1.0]\nN -> 'she' [0.25] | 'he' [0.75]")
    ours, theirs = cyk.nltk.ViterbiParser(grammar, trace=0), nltk.ViterbiParser(grammar)
    assert isinstance(ours, nltk.parse.api.ParserI)
    assert ours.grammar() is grammar
    assert str(ours.parse_one(["she", "runs"])) == str(theirs.parse_one(["she", "runs"]))
    assert ours.parse_one(["she", "runs"])[0].prob() == pytest.approx(0.25)
    assert ours.parse_all(["runs"]) == []
    with pytest.raises(ValueError, match="does not cover"):
        cyk.nltk.ChartParser(grammar).parse(["it", "runs"])
