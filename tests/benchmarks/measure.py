"""Time one contender, alone in a fresh process, and find its peak memory."""

import multiprocessing
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

ROOT = Path(__file__).parents[2]
PRODUCT = [sys.executable, "-m", "knn_repl"]
BUDGET = 1.5  # seconds of repeats for each contender


class Timing(NamedTuple):
    seconds: float  # the median run
    megabytes: float
    answer: Any


def shown(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def report(job, ours, peer_name, peer):
    """Print one row of the table of results."""
    memory = f"{ours.megabytes:.0f} / {peer.megabytes:.0f}".replace("nan", "-")
    theirs, ratio = f"{peer_name} {shown(peer.seconds)}", peer.seconds / ours.seconds
    print(f"| {job} | {shown(ours.seconds)} | {theirs} | {ratio:.1f}x | {memory} |", flush=True)


def report_alone(job, ours):
    """Print a row for a job that no other tool does."""
    memory = f"{ours.megabytes:.0f}".replace("nan", "-")
    print(f"| {job} | {shown(ours.seconds)} | | | {memory} |", flush=True)


def apart(function, *arguments):
    """Call a function in a process of its own, so no peer's threads or caches linger."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def repeated(work, at_least=3):
    """The median time and the last answer. The first run only warms up."""
    times = []
    while len(times) <= at_least or sum(times[1:]) < BUDGET:
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
        if len(times) > 1 and sum(times) > 3 * BUDGET:
            break
    return median(times[1:] or times), answer


def time_call(prepare, *arguments):
    """prepare(*arguments) gives the work. Memory is the growth beyond its imports and data."""
    work = prepare(*arguments)
    if Path("/proc/self/clear_refs").exists():
        Path("/proc/self/clear_refs").write_text("5")
    before = _peak_megabytes()
    seconds, answer = repeated(work)
    return Timing(seconds, _peak_megabytes() - before, answer)


def call(module, name, *arguments):
    """numpy stays out of this process, so that it adds nothing to its children's memory."""
    return getattr(import_module(f"tests.benchmarks.{module}"), name)(*arguments)


def timed(contender, *arguments):
    return apart(_listed, contender, *arguments)


def _listed(contender, *arguments):
    timing = time_call(call, "contenders", contender, *arguments)
    for worker in multiprocessing.active_children():  # scikit-learn's would linger for minutes
        worker.terminate()
    answer = timing.answer
    return timing._replace(answer=answer.tolist() if hasattr(answer, "tolist") else answer)


def time_launch(command, typed=""):
    """From launch to exit. Memory is that of the whole process."""
    peaks = []

    def work():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as child:
            child.stdin.write(typed)
            child.stdin.close()
            output = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, output
        peaks.append(usage.ru_maxrss / 1024)
        return output

    seconds, output = repeated(work, at_least=5)
    return Timing(seconds, max(peaks), output)


def _peak_megabytes():
    status = Path("/proc/self/status")
    found = status.exists() and re.search(r"VmHWM:\s*(\d+)", status.read_text())
    return int(found[1]) / 1024 if found else float("nan")
