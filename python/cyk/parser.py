"""Questions about inputs."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from cyk import _core
from cyk._core import ExpectedCounts, Tree, Trees
from cyk.errors import Rejected, UsageError
from cyk.report import Call, Input, Options, Report

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from cyk.grammar import Grammar

# The lowest limit that `sys.set_int_max_str_digits` allows.
_MOST_DIGITS_AT_ONCE = 640


class Verdict(NamedTuple):
    """True if the input is accepted. If not, `error` says where it goes wrong."""

    accepted: bool
    error: Rejected | None = None

    def __bool__(self) -> bool:
        return self.accepted


class Posteriors(NamedTuple):
    """`probabilities[start, end, k]` is the chance of `symbols[k]` over that span, given the input."""

    symbols: list[str]
    probabilities: NDArray[Any]


class Table(list[list[list[str]]]):
    """The CYK table: rows by span length, cells by start, and the names in each. Printing it draws the triangle."""

    _call: Call

    def render(self, format: str = "text", **options: object) -> str:
        """As text, markdown, html, latex or svg, with the options of `cyk table`, such as `layout`."""
        return self._call.output({"format": format, **options})

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return self._call.html()


_ACCEPTED = Verdict(True)


def _integer(digits: str) -> int:
    """By halves, since `int` takes quadratic time and refuses long numbers."""
    if len(digits) <= _MOST_DIGITS_AT_ONCE:
        return int(digits)
    half = len(digits) // 2
    scale: int = 5**half
    return (_integer(digits[:-half]) * scale << half) + _integer(digits[-half:])


def as_list(texts: Iterable[Input]) -> list[Input]:
    """A string is iterable too, but nobody means each of its characters as an input."""
    if isinstance(texts, (str, bytes)):
        raise UsageError("this takes several inputs, such as a list of strings, not one string")
    return list(texts)


def _rejected(rejection: _core.Rejection) -> Rejected:
    message, line, column = rejection.message, rejection.line, rejection.column
    error = Rejected(f"{line}:{column}: {message}", None, line, column)
    error.message, error.expected = message, rejection.expected
    error.offset, error.token = rejection.offset, rejection.token
    return error


class Parser:
    """A grammar made ready for inputs. Immutable, thread-safe and picklable.

    An input is a string, which is cut as the grammar's format says, or a list of tokens. `max_memory`, in bytes, and
    `timeout`, in seconds, apply to each input. Trees show only the nonterminals in `keep`, if it names any.
    """

    def __init__(
        self,
        grammar: Grammar,
        *,
        engine: str = "auto",
        max_memory: float | None = None,
        timeout: float | None = None,
        threads: int | None = None,
        keep: str | Iterable[str] = (),
    ) -> None:
        for name, limit in (("max_memory", max_memory), ("timeout", timeout), ("threads", threads)):
            if limit is not None and not limit >= 0:
                raise UsageError(f"{name} must not be negative, but is {limit}")
        kept = [keep] if isinstance(keep, str) else list(keep)
        self.__setstate__((grammar, (engine, int(max_memory or 0), timeout or 0, threads or 0, kept)))

    def __getstate__(self) -> tuple[Grammar, tuple[Any, ...]]:
        return self._grammar, self._options

    def __setstate__(self, state: tuple[Grammar, tuple[Any, ...]]) -> None:
        self._grammar, self._options = state
        self._core = _core.Parser(self._grammar._core, *self._options)

    def __repr__(self) -> str:
        return f"<cyk.Parser with start {self._grammar.start!r}>"

    @property
    def grammar(self) -> Grammar:
        """The grammar that it was made from."""
        return self._grammar

    def check(self, text: Input) -> Verdict:
        """Whether the input is in the language, and if not, where it goes wrong."""
        rejection = self._core.check(text)
        return _ACCEPTED if rejection is None else Verdict(False, _rejected(rejection))

    def parse(self, text: Input) -> Tree:
        """The first tree, which with weights is the most probable. Raises `Rejected` if there is none."""
        trees = self._core.trees(text)
        if (rejection := trees._rejection) is not None:
            raise _rejected(rejection)
        return next(trees)

    def parse_many(self, texts: Iterable[Input]) -> list[Tree | None]:
        """The first tree of each input, or None where it is rejected. The inputs are spread over the threads."""
        return self._core.parse_many(as_list(texts))

    def trees(self, text: Input) -> Trees:
        """Every tree, lazily. A cycle can make them infinitely many."""
        return self._core.trees(text)

    def count(self, text: Input) -> int | float:
        """The exact number of trees, or `math.inf`."""
        digits = self._core.count(text)
        return math.inf if digits == "infinite" else _integer(digits)

    def score(self, text: Input) -> float | None:
        """The natural logarithm of the input's total probability; None if it is rejected."""
        return self._core.score(text)

    def spans(self, text: Input) -> Posteriors:
        """The posterior of each nonterminal that has any, over each span, as a NumPy array."""
        import numpy

        symbols, data = self._core.posteriors(text)
        rows = numpy.frombuffer(data).reshape(-1, 4)
        starts, ends, numbers = rows[:, :3].astype(numpy.intp).T
        positions = 1 + ends.max(initial=0)
        probabilities = numpy.zeros((positions, positions, len(symbols)))
        probabilities[starts, ends, numbers] = rows[:, 3]
        return Posteriors(list(symbols), probabilities)

    def prefixes(self, text: Input) -> Report:
        """Each word's prefix probability and surprisal."""
        return Report(self._call("score", text, {"prefixes": True}))

    def expected_counts(self, texts: Iterable[Input]) -> ExpectedCounts:
        """How often each rule is expected in the trees of these inputs."""
        return self._core.expected_counts(as_list(texts))

    def reestimate(self, counts: ExpectedCounts) -> Grammar:
        """The grammar with the weights that these counts give: one step of training."""
        return type(self._grammar)(self._core.reestimate(counts))

    def table(self, text: Input) -> Table:
        """The CYK table of the grammar as written."""
        table = Table(self._core.table(text))
        table._call = self._call("table", text, {})
        return table

    def explain(self, text: Input, **options: object) -> Report:
        """Why each cell of the table holds what it holds, with the options of `cyk table`, such as `cell="2,1"`."""
        return Report(self._call("table", text, {"explain": True, **options}))

    def mark(self, text: Input, table: str, **options: object) -> Report:
        """Mark a student's table, given as text."""
        return Report(Call("table", self, {"check": "table", **options}, inputs=[text], files={"table": table}))

    def derivation(self, text: Input, side: str = "left") -> Report:
        """The leftmost or rightmost derivation of the first tree."""
        return Report(self._call("parse", text, {"derivation": side}))

    def find(self, text: Input, *, all: bool = False) -> list[tuple[int, int]]:
        """The spans that the start symbol derives: the leftmost longest, or all of them."""
        return [(start, end) for start, end in Report(self._call("find", text, {"all": all})).matches]

    def pump(self, text: Input) -> Report:
        """The input cut into `u`, `v`, `x`, `y` and `z`, as in the pumping lemma."""
        return Report(self._call("pump", text, {}))

    def _call(self, command: str, text: Input, options: Options) -> Call:
        return Call(command, self, options, inputs=[text])
