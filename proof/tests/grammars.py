"""Seeded random grammars and words, written out without the help of cyk."""

import itertools
from random import Random

Rule = tuple[str, tuple[str, ...]]
Word = tuple[str, ...]

NONTERMINALS = "SABCDEF"
TERMINALS = "ab"


def random_cnf(random: Random) -> list[Rule]:
    """Every nonterminal has a rule; about one start in three has an empty one."""
    names = NONTERMINALS[: random.randint(2, len(NONTERMINALS))]
    nullable = random.randrange(3) == 0
    on_right = names[1:] if nullable else names
    rules: list[Rule] = [("S", ())] if nullable else []
    for head in names:
        rules += [(head, tuple(random.choices(on_right, k=2))) for _ in range(random.randint(1, 3))]
    rules += [(random.choice(names), (token,)) for token in TERMINALS * 2]
    return list(dict.fromkeys(rules))


def random_grammar(random: Random) -> list[Rule]:
    """Long, unit and empty rules, cycles and useless symbols all occur."""
    names = NONTERMINALS[: random.randint(1, 4)]
    rules = [
        (head, tuple(random.choices(names + TERMINALS, k=random.choice((0, 1, 1, 2, 2, 3, 4)))))
        for head in names
        for _ in range(random.randint(1, 4))
    ]
    return list(dict.fromkeys(rules))


def all_words(longest: int) -> list[Word]:
    return [word for n in range(longest + 1) for word in itertools.product(TERMINALS, repeat=n)]


def as_inputs(words: list[Word]) -> list[str]:
    return [" ".join(word) for word in words]


def as_textbook(rules: list[Rule]) -> str:
    return "\n".join(f"{head} -> {' '.join(body) or 'ε'}" for head, body in rules)


def as_fields(symbols: tuple[str, ...]) -> str:
    return " ".join(f"<{name}>" if name.isupper() else f'"{name}"' for name in symbols)


def as_reference_file(rules: list[Rule], words: list[Word]) -> str:
    lines = ["cyk-certificate 1", "start <S>"]
    lines += [f"rule <{head}> -> {as_fields(body)}" for head, body in rules]
    lines += [f"input {as_fields(word)}" for word in words]
    return "\n".join([*lines, "end"])
