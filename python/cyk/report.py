"""Any command of the command line, as data that can also draw itself."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cyk import _core
from cyk.errors import InputError, LimitError

if TYPE_CHECKING:
    from cyk.parser import Parser

Input = str | bytes | Sequence[str]
"""A text, which is cut as the grammar's format says, or tokens that are cut already."""

Path = str | os.PathLike[str]
Options = Mapping[str, object]

_BAD_INPUT = 2


def _arguments(options: Options) -> Iterator[tuple[str, str]]:
    for name, value in options.items():
        option = name.rstrip("_").replace("_", "-")
        for item in value if isinstance(value, (list, tuple)) else [value]:
            if item is not None and item is not False:
                yield option, str(item)


@dataclass(frozen=True)
class Call:
    """A command with all that it works on."""

    command: str
    parser: Parser | None = None
    options: Options = field(default_factory=dict)
    operands: Sequence[Path] = ()
    inputs: Sequence[Input] = ()
    files: Mapping[str, str] = field(default_factory=dict)
    grammars: Mapping[str, _core.Grammar] = field(default_factory=dict)

    def output(self, more: Options | None = None, *, standalone: bool = True) -> str:
        """What the command prints, with these options too."""
        arguments = [*(("", os.fspath(word)) for word in self.operands), *_arguments({**self.options, **(more or {})})]
        parser = self.parser._core if self.parser else None
        status, output, messages = _core.run(
            self.command, parser, arguments, self.inputs, self.files, self.grammars, standalone
        )
        if status >= _BAD_INPUT:
            raise (InputError if status == _BAD_INPUT else LimitError)("\n".join(messages) or output)
        return output

    def lines(self) -> list[dict[str, Any]]:
        """The command's JSON."""
        return [json.loads(line) for line in self.output({"json": True}).split("\n") if line]

    def html(self) -> str:
        """For a notebook: in a frame of its own, so that neither's style reaches the other."""
        resize = "this.style.height = this.contentDocument.documentElement.scrollHeight + 'px'"
        page = html.escape(self.output({"format": "html"}))
        return f'<iframe srcdoc="{page}" onload="{resize}" style="width: 100%; height: 24em; border: 0"></iframe>'


class Report(Mapping[str, Any]):
    """The answer of a command. The fields of its JSON are both keys and attributes, and printing it gives its text."""

    def __init__(self, call: Call) -> None:
        self._call = call
        (self._fields,) = call.lines()

    def render(self, format: str = "text", *, standalone: bool = True) -> str:
        """As text, markdown, html or latex, and where it has pictures svg or dot. It runs the command again."""
        return self._call.output({"format": None if format == "text" else format}, standalone=standalone)

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["_fields"][name]
        except KeyError:
            raise AttributeError(name) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return f"Report({self._fields!r})"

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        try:
            return self._call.html()
        except ValueError:
            return f"<pre>{html.escape(str(self))}</pre>"


def run(command: str, *operands: Path, **options: object) -> str:
    """What `cyk COMMAND OPERAND... --OPTION VALUE...` prints.

    Write `max_length` for `--max-length`, `from_` for `--from`, True for a flag, and a list to repeat an option.
    """
    return Call(command, options=options, operands=operands).output()
