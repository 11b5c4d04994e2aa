"""Times each command, at one size and at ten times that, and then the Python package. See docs/performance.md."""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from workloads import SUMS, WORKLOADS, Files, Workload

RUNS = 4
START_UP_SECONDS = 0.002
NANOSECONDS_A_BYTE = 2


class Timing(NamedTuple):
    seconds: float
    needed: float


def run_once(command: list[str]) -> tuple[float, int]:
    """CPU seconds, and bytes written."""
    with tempfile.TemporaryFile() as messages:
        child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=messages)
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


def measure(program: str, workload: Workload, size: int) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        files = Files(Path(folder))
        command = [program, *workload.words(files, size), "--threads", "1", "--timeout", "20"]
        seconds, written = min(run_once(command) for _ in range(RUNS))
    nanoseconds = workload.work(size) + NANOSECONDS_A_BYTE * (files.bytes + written)
    return Timing(seconds, START_UP_SECONDS + nanoseconds / 1e9)


def time_commands(program: str, pattern: str) -> None:
    print("| Job | Size | ms | At 10 times the size | Over its need |\n|---|---|--:|--:|--:|")
    for workload in WORKLOADS:
        if pattern not in workload.name:
            continue
        try:
            small, large = (measure(program, workload, workload.size * factor) for factor in (1, 10))
            gap = max(small.seconds / small.needed, large.seconds / large.needed)
            figures = f"{small.seconds * 1000:.0f} | {large.seconds * 1000:.0f} | {gap:.1f}"
        except RuntimeError as error:
            figures = f"failed: {str(error).strip()} | |"
        print(f"| `{workload.name}` | {workload.size:,} {workload.unit} | {figures} |", flush=True)


def time_python() -> None:
    import cyk

    def best(call: Callable[[], object], number: int) -> float:
        return min(timeit.repeat(call, number=number, repeat=3, timer=time.process_time)) / number

    parser = cyk.Parser(cyk.Grammar.from_string(SUMS), threads=1)
    print("\n| Python, five tokens | µs |\n|---|--:|")
    print(f"| `check` | {best(lambda: parser.check('n+n*n'), 10_000) * 1e6:.1f} |")
    print(f"| `parse` | {best(lambda: parser.parse('n+n*n'), 10_000) * 1e6:.1f} |")
    print(f"| `count` | {best(lambda: parser.count('n+n*n'), 10_000) * 1e6:.1f} |")
    print(f"| `parse_many`, for each | {best(lambda: parser.parse_many(['n+n*n'] * 1000), 10) * 1e3:.1f} |")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("program")
    options.add_argument("pattern", nargs="?", default="", help="time only the jobs with this in their name")
    arguments = options.parse_args()
    time_commands(arguments.program, arguments.pattern)
    if arguments.pattern in ("", "python"):
        time_python()


if __name__ == "__main__":
    main()
