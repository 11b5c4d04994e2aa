"""The command line as a user meets it. CYK_PROGRAM names the program to test."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Program:
    def __init__(self, path):
        self.path = str(path)

    def __call__(self, *words, stdin=b"", **options):
        """The finished process, with its output as text."""
        data = stdin.encode() if isinstance(stdin, str) else stdin
        command = [self.path, *map(str, words)]
        done = subprocess.run(command, input=data, capture_output=True, timeout=120, cwd=ROOT, check=False, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def json(self, command, *words, **options):
        """The decoded lines of --json."""
        return [json.loads(line) for line in self(command, "--json", *words, **options).stdout.splitlines()]


@pytest.fixture(scope="session")
def cyk():
    return Program(Path(os.environ.get("CYK_PROGRAM", ROOT / "build/release/cyk")).resolve())


@pytest.fixture(scope="session")
def root():
    return ROOT
