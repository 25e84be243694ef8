#!/usr/bin/env python3
"""Measures `agentboard fit` on large generated files, for docs/performance.md. Needs a release build and GNU time."""

import json
import random
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent.parent / "target/release/agentboard"
TRANSCRIPT = json.dumps([{"role": "user", "content": 'Please change my flight to "Boston" on the 14th.\n' * 8}] * 58)

Trial = tuple[int, int, int]  # The task, the trial, and 1 for a pass.


def trials(count: int, per_task: int) -> Iterator[Trial]:
    for number in range(count):
        task, trial = divmod(number, per_task)
        yield task, trial, int(random.random() < task % 101 / 100)


def runs(megabytes: int) -> Iterator[Trial]:
    return trials(megabytes * 10**6 // (len(TRANSCRIPT) + 60), 4)


def tau_log(path: Path, megabytes: int) -> None:
    with open(path, "w") as file:
        for number, (task, trial, passed) in enumerate(runs(megabytes)):
            file.write(",\n" if number else "[")
            file.write(f'{{"task_id":{task},"reward":{passed}.0,"info":{{}},"traj":{TRANSCRIPT},"trial":{trial}}}')
        file.write("]")


def eval_log(path: Path, megabytes: int) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as log:
        for task, trial, passed in runs(megabytes):
            scores = json.dumps({"match": {"value": "IC"[passed]}})
            sample = f'{{"id":{task},"epoch":{trial + 1},"messages":{TRANSCRIPT},"scores":{scores}}}'
            log.writestr(f"samples/{task}_epoch_{trial + 1}.json", sample)


def table(path: Path, per_task: int) -> None:
    with open(path, "w") as file:
        file.write("task,trial,passed\n")
        file.writelines(f"task-{task},{trial},{passed}\n" for task, trial, passed in trials(10**6, per_task))


def measure(path: Path) -> tuple[float, float, int]:
    command = ["/usr/bin/time", "-f", "%e %M", str(PROGRAM), "fit", str(path), "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds, kibibytes = done.stderr.split()[-2:]
    return float(seconds), int(kibibytes) / 1024, json.loads(done.stdout)["tasks"]


random.seed(1)
INPUTS: list[tuple[str, Callable[[Path, int], None], int]] = [
    ("τ-bench log, 50 MB", tau_log, 50),
    ("τ-bench log, 500 MB", tau_log, 500),
    ("`.eval` with no summaries, 500 MB unpacked", eval_log, 500),
    ("CSV, a million rows", table, 1000),
    ("CSV, a million rows", table, 4),
    ("CSV, a million rows", table, 1),
]
for name, write, size in INPUTS:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results")
        write(path, size)
        seconds, memory, tasks = sorted(measure(path) for _ in range(3))[1]
        print(f"| {name} | {tasks:,} | {seconds:.2f} s | {memory:.0f} MiB |")
