"""Runs cyk and the two proved programs as their users do."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

PROOF = Path(__file__).resolve().parent.parent
ENGINES = ("auto", "textbook", "cyk", "earley")

Result = subprocess.CompletedProcess[str]


def run(command: Sequence[str | Path], stdin: str = "") -> Result:
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=120, check=False)


def verify(certificate: str) -> Result:
    return run([PROOF / ".lake/build/bin/cyk-verify", "-"], certificate)


def reference(certificate: str) -> Result:
    return run([PROOF / ".lake/build/bin/cyk-reference", "-"], certificate)


def cyk(command: str, grammar: str, inputs: Sequence[str], *options: str) -> list[Any]:
    """The JSON lines that a command prints for the inputs."""
    lines = "".join(f"{text}\n" for text in inputs)
    result = run([os.environ["CYK_PROGRAM"], command, "-e", grammar, "--json", *options], lines)
    if result.returncode not in {0, 1}:
        raise AssertionError(f"cyk {command} {options} failed on\n{grammar}\n{result.stderr}")
    return [json.loads(line) for line in result.stdout.split("\n")[:-1]]


def verdicts(grammar: str, inputs: Sequence[str], *options: str) -> list[bool]:
    return [answer["accepted"] for answer in cyk("check", grammar, inputs, *options)]


def certify(grammar: str, inputs: Sequence[str], *options: str) -> tuple[list[bool], str]:
    """The verdicts of `cyk check`, and the certificate that it wrote."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "certificate")
        answers = verdicts(grammar, inputs, "--certificate", str(path), *options)
        return answers, path.read_text(encoding="utf-8")


def lines_after(prefix: str, text: str) -> list[str]:
    return [line.removeprefix(prefix) for line in text.split("\n") if line.startswith(prefix)]
