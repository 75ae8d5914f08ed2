"""Timing and Markdown tables, shared by the benchmarks."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Result = TypeVar("Result")


def get_child_seconds() -> float:
    """Return the CPU seconds of all child processes that have ended."""
    import resource  # Unix only, and finer than the clock ticks of os.times.

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_best_time(
    job: Callable[[], Result], repeats: int = 3, budget: float = 5.0, clock: Callable[[], float] = time.perf_counter
) -> tuple[float, Result]:
    """Return the minimum seconds of up to `repeats` runs, and the last result. No run starts after `budget` seconds."""
    times: list[float] = []
    while not times or (len(times) < repeats and sum(times) < budget):
        start = clock()
        result = job()
        times.append(clock() - start)
    return min(times), result


def time_alternately(
    jobs: Sequence[Callable[[], object]], rounds: int, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Return the minimum seconds of each job. The jobs alternate, so that a change of load affects all."""
    times = [[measure_best_time(job, 1, clock=clock)[0] for job in jobs] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def format_seconds(seconds: float) -> str:
    """Write a time with three digits."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def format_ratio(ratio: float) -> str:
    """Write a speed-up."""
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.1f}x"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print("| " + " | ".join(header) + " |")
    print("| --- |" + " ---: |" * (len(header) - 1))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
