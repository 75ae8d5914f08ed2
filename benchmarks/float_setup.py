"""Set-up plus one signal on large groups, beside another checkout of exactscat, with J = 3 and depth 2.

Each side runs in a fresh process on one thread, and its CPU time counts everything from the imports on. The outputs of
the two sides are compared at a sample of elements, and one output of this checkout with the defining sum.

    python benchmarks/float_setup.py [--baseline CHECKOUT] [GROUP...]
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from common import format_ratio, format_seconds, print_table

GROUPS = ["J1", "J2", "Sp(6,2)", "PSL(2,101)"]


def measure_group(name: str) -> dict:
    import exactscat as xs

    table = xs.character_table(xs.group(name))
    group = table.group
    random = np.random.default_rng(0)
    rows = random.uniform(0.2, 1, (4, len(table)))
    kernel = xs.Kernel.normalize(table, rows + rows[:, table.conjugates])
    signal = random.standard_normal(group.order)
    network = xs.Scattering(kernel, depth=2, threads=1, memory_limit=16e9)
    outputs = network(signal)
    seconds = time.process_time()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10

    elements = random.integers(group.order, size=100)
    low_pass = (kernel.to_numpy()[0] * table.degrees) @ table.to_numpy() / group.order
    expected = low_pass[group.class_of[group.multiply(elements[0], group.inverse(np.arange(group.order)))]] @ signal
    if not (error := abs(outputs[0, elements[0]] - expected)) < 1e-10:
        raise SystemExit(f"On {name} the output differs from the definition by {error}.")
    sample = outputs[:, elements].tolist()
    return {
        "order": group.order,
        "plan": network.plan.name,
        "seconds": seconds,
        "megabytes": megabytes,
        "sample": sample,
    }


def measure_in_checkout(checkout: Path, name: str) -> dict:
    environment = {**os.environ, "PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"}
    return json.loads(subprocess.check_output([sys.executable, __file__, "--measure", name], env=environment))


def format_usage(run: dict) -> list[str]:
    return [format_seconds(run["seconds"]), f"{run['megabytes']:,.0f} MB"]


def iterate_rows(names: list[str], baseline: Path | None) -> Iterator[list[str]]:
    ratios = []
    for name in names:
        run = measure_in_checkout(Path(__file__).resolve().parents[1], name)
        row = [name, f"{run['order']:,}", run["plan"], *format_usage(run)]
        if baseline:
            baseline_run = measure_in_checkout(baseline, name)
            if not (difference := np.abs(np.subtract(run["sample"], baseline_run["sample"])).max()) < 1e-9:
                raise SystemExit(f"On {name} the outputs differ by {difference}.")
            ratios.append(baseline_run["seconds"] / run["seconds"])
            row += [*format_usage(baseline_run), format_ratio(ratios[-1]), f"{difference:.0e}"]
        yield row
    if ratios:
        yield ["Geometric mean", *[""] * 6, format_ratio(geometric_mean(ratios)), ""]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", default=GROUPS)
    parser.add_argument("--baseline", type=Path, help="the directory of another checkout")
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        print(json.dumps(measure_group(arguments.measure)))
    elif arguments.baseline and not (arguments.baseline / "exactscat").is_dir():
        parser.error(f"--baseline must contain the package exactscat; got {arguments.baseline}.")
    else:
        header = ["Group", "Order", "Plan", "Time", "Peak memory"]
        header += ["Baseline", "Its peak memory", "Speed-up", "Difference"] if arguments.baseline else []
        print_table(header, iterate_rows(arguments.groups, arguments.baseline))
