"""Runs one job through each interface, and gives the seconds that it took."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from calls import PYTHON_CALLS, Subject

import cyk

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/release"


def _as_arguments(words: list[str]) -> list[tuple[str, str]]:
    """Options with their values, and operands under an empty name. No job has an operand just after a flag."""
    arguments: list[tuple[str, str]] = []
    for before, word in zip(["", *words], words, strict=False):
        if word.startswith("-"):
            arguments.append(("expression" if word == "-e" else word.removeprefix("--"), ""))
        elif before.startswith("-"):
            # A library's standard output is not the benchmark's to write to.
            arguments[-1] = (arguments[-1][0], os.devnull if word == "/dev/stdout" else word)
        else:
            arguments.append(("", word))
    return arguments


def _seconds_of(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def command_line(words: list[str]) -> tuple[float, int]:
    """The whole process. Also gives the bytes that it wrote."""
    with tempfile.TemporaryFile() as messages:
        child = subprocess.Popen([BUILD / "cyk", *words], stdout=subprocess.PIPE, stderr=messages)
        assert child.stdout is not None
        written = 0
        while block := os.read(child.stdout.fileno(), 1 << 20):
            written += len(block)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 1):
            messages.seek(0)
            raise RuntimeError(messages.read().decode()[-300:])
    return usage.ru_utime + usage.ru_stime, written


def cpp_call(words: list[str]) -> float:
    done = subprocess.run([BUILD / "bench/time_library", *words], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return float(done.stdout)


def cpp_command(words: list[str]) -> float:
    return cpp_call(["run", words[0], *(word for argument in _as_arguments(words[1:]) for word in argument)])


def python_call(words: list[str]) -> float:
    return _seconds_of(PYTHON_CALLS[words[0]](Subject.read(*words[1:])))


def python_command(words: list[str]) -> float:
    arguments = _as_arguments(words[1:])
    operands = [value for name, value in arguments if not name]
    options = {name: value or True for name, value in arguments if name}
    return _seconds_of(lambda: cyk.run(words[0], *operands, **options))


class Browser:
    """The playground's engine in one headless Chromium, which has no clock but elapsed time."""

    def __enter__(self) -> Browser:
        self._node = subprocess.Popen(
            ["node", "tools/time-engine.js"], cwd=ROOT / "web", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._node.communicate()

    def command(self, words: list[str]) -> float:
        assert self._node.stdin is not None
        assert self._node.stdout is not None
        arguments = _as_arguments(words[1:])
        paths = sorted({value for _, value in arguments if os.path.isfile(value)})
        print(json.dumps([words[0], arguments, paths]), file=self._node.stdin, flush=True)
        reply: dict[str, Any] = json.loads(self._node.stdout.readline())
        if "failure" in reply:
            raise RuntimeError(reply["failure"])
        return float(reply["seconds"])
