"""Grammars, and the questions that need no input."""

from __future__ import annotations

import html
import os
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cyk import _core
from cyk.errors import GrammarWarning
from cyk.parser import Parser
from cyk.report import Call, Options, Path, Report


class Symbol(NamedTuple):
    name: str
    terminal: bool


class Rule(NamedTuple):
    head: str
    body: Sequence[Symbol]
    weight: float | None = None


def _paths(given: Path | Iterable[Path]) -> list[str]:
    return [os.fspath(path) for path in ([given] if isinstance(given, (str, os.PathLike)) else given)]


class Grammar:
    """An immutable context-free grammar.

    Keyword options are those of the command of the same name, such as `max_length=12` for `--max-length 12`.
    """

    def __init__(self, core: _core.Grammar) -> None:
        self._core = core

    @classmethod
    def _as_read(cls, core: _core.Grammar) -> Grammar:
        for warning in core.warnings():
            warnings.warn(warning, GrammarWarning, stacklevel=3)
        return cls(core)

    @classmethod
    def from_file(
        cls,
        path: Path,
        *,
        format: str = "",
        start: str = "",
        tokens: str = "",
        encoding: str = "",
        with_: Path | Iterable[Path] = (),
        bytes: bool = False,
    ) -> Grammar:
        """Read a grammar in the format that its extension names, or else in `format`."""
        options = _core.ReadOptions(format, start, tokens, encoding, _paths(with_), bytes)
        return cls._as_read(_core.Grammar.from_file(os.fspath(path), options))

    @classmethod
    def from_string(
        cls,
        text: str,
        *,
        format: str = "",
        start: str = "",
        tokens: str = "",
        with_: Path | Iterable[Path] = (),
        bytes: bool = False,
    ) -> Grammar:
        """Read a grammar in textbook notation, or else in `format`."""
        options = _core.ReadOptions(format, start, tokens, "", _paths(with_), bytes)
        return cls._as_read(_core.Grammar.from_string(text, options))

    @classmethod
    def from_rules(cls, start: str, rules: Iterable[Rule]) -> Grammar:
        """A grammar over words. Either every rule has a weight, or none has."""
        return cls(_core.Grammar.from_rules(start, list(rules)))

    @classmethod
    def from_nltk(cls, grammar: Any) -> Grammar:
        """From an `nltk.CFG` or `nltk.PCFG`."""
        from cyk.nltk import rules_of

        return cls.from_rules(str(grammar.start()), rules_of(grammar))

    @property
    def start(self) -> str:
        """The start symbol."""
        return self._core.start()

    @property
    def weighted(self) -> bool:
        """Whether its rules have weights."""
        return self._core.weighted()

    @property
    def rules(self) -> list[Rule]:
        """In the order written, with EBNF operators expanded."""
        return self._core.rules(Symbol, Rule)

    def to_string(self, format: str = "") -> str:
        """Text that loads again: by default in a format that cuts inputs as this grammar does."""
        return self._core.to_string(format)

    def info(self, **options: object) -> Report:
        """Its properties: `empty`, `finite`, `nullable`, `useless`, `first`, `follow`, `classes` and more."""
        return Report(self._call("info", options))

    def cnf(self, *, order: str | None = None) -> Grammar:
        """The same language in Chomsky normal form."""
        return self._converted("cnf", {"order": order})

    def cnf_steps(self, *, order: str | None = None) -> Report:
        """The conversion, pass by pass."""
        return Report(self._call("cnf", {"steps": True, "order": order}))

    def convert(self, form: str | None = None, *, normalize: bool = False) -> Grammar:
        """The same language as a `clean`, `gnf`, `no-left-recursion` or `left-factored` grammar."""
        return self._converted("convert", {"form": form, "normalize": normalize})

    def pda(self, *inputs: str) -> Report:
        """A pushdown automaton for the language, with its run on an input if one is given."""
        return Report(Call("convert", Parser(self), {"form": "pda"}, inputs=inputs))

    def generate(self, **options: object) -> list[str]:
        """Sentences, shortest first; see `count`, `length`, `random`, `seed`, `cover` and `invalid`."""
        return [line["sentence"] for line in self._call("generate", options).lines()]

    def ambiguity(self, **options: object) -> Report:
        """A shortest sentence with two trees. `ambiguous` is False only with a proof, and None if none was found."""
        return Report(self._call("ambiguity", options))

    def compare(self, other: Grammar, **options: object) -> Report:
        """A shortest sentence in just one language. `equivalent` is True only with a proof."""
        return Report(Call("compare", Parser(self), options, ["other"], grammars={"other": other._core}))

    def __str__(self) -> str:
        return self.to_string().rstrip("\n")

    def __repr__(self) -> str:
        return f"<cyk.Grammar with start {self.start!r}>"

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"

    def _call(self, command: str, options: Options) -> Call:
        return Call(command, Parser(self), options)

    def _converted(self, command: str, options: Options) -> Grammar:
        return printed_grammar(Report(self._call(command, options)).grammar, self._core.printing_format())


def printed_grammar(text: str, format: str) -> Grammar:
    """Read what a command printed. Nobody typed it, so there is nobody to warn."""
    return Grammar(_core.Grammar.from_string(text, _core.ReadOptions(format, "", "", "", [], False)))
