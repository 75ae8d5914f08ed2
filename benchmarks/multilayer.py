"""The claim multilayer-decay: its depths, a random search for a violation, and what it adds to `verify`.

python benchmarks/multilayer.py depths | soundness [--cases N] [--seed S] | cost BASELINE_CHECKOUT
"""

import argparse
import subprocess
import sys
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from common import format_seconds, get_child_seconds, print_table, time_alternately
from sympy.combinatorics import Permutation, PermutationGroup

import exactscat as xs
from exactscat import checker
from exactscat.bounds.linear_program import solve_dual_program
from exactscat.bounds.multilayer import MultilayerBounds
from exactscat.bounds.rates import compute_required_depth
from exactscat.claims.evidence import LayerWitness

CLAIM = "multilayer-decay"
DEPTH_GROUPS = ["S3", "S4", "S5", "A5", "Z12", "Aff(7)", "PSL(2,7)"]
DEPTH_KERNELS = ["default", "heat", "bandlimited"]
COST_GROUPS = ["S4", "S6", "Aff(61)", "M11", "Z28 x Z28"]
# Each call gets a new group, table and kernel. The first, which imports the solvers, is never the fastest.
CALL_TIMER = """
import sys, time, timeit, exactscat as xs
setup = "kernel = xs.named_kernel(xs.character_table(xs.group(sys.argv[1])))"
print(min(timeit.repeat("xs.verify(kernel)", setup, time.process_time, repeat=4, number=1, globals=globals())))
"""
NAMED_GROUPS = [*(f"Z{n}" for n in range(1, 13)), "Z3 x Z3", "Z4 x Z4", "Q8", "Dic3", "SL(2,3)", "Aff(5)", "Aff(7)"]
SIGNAL_COUNT = 8
MAX_PATH_COUNT = 256


def iterate_depths():
    """Yield the group, the kernel, the depth by the one-step linear programme, and the multilayer rate."""
    for name in DEPTH_GROUPS:
        table = xs.character_table(xs.group(name))
        for kernel_name in DEPTH_KERNELS:
            kernel = xs.named_kernel(table, kernel_name)
            report = xs.verify(kernel, claims=CLAIM, sample=False)
            assert not checker.replay(report.certificate().encode()).skipped
            alpha = 1 - solve_dual_program(table, kernel.squares[0]).bound
            yield (
                name,
                kernel_name,
                compute_required_depth(1 - min(kernel.squares[0]), alpha, report.share),
                report.rates[0],
            )


@cache
def get_table(text):
    return xs.character_table(xs.group(text))


def draw_table(random):
    """Return the table of a named group, or of the group that two random permutations of 3 to 7 points generate."""
    while random.random() < 0.5:
        degree = random.integers(3, 8)
        group = xs.group(PermutationGroup([Permutation(random.permutation(degree).tolist()) for _ in range(2)]))
        if group.order <= 72:
            return xs.character_table(group)
    return get_table(NAMED_GROUPS[random.integers(len(NAMED_GROUPS))])


def draw_kernel(random, table):
    """Return a sparse or dense, real or complex kernel with 1 to 3 wavelets. Half are not Parseval."""
    shape = (random.integers(2, 5), len(table))
    rows = random.integers(-8, 9, shape) + 1j * random.integers(-8, 9, shape) * random.integers(2)
    rows *= random.random(shape) < random.choice([0.4, 0.7, 1])
    rows[1:, 0] *= random.integers(2)
    rows[0, ~rows.any(axis=0)] = 1
    if random.integers(2):
        return xs.Kernel.normalize(table, rows)
    return xs.Kernel(table, rows / random.choice([8, 16]))


def draw_signals(random, table):
    """Return columns of signals: dense and sparse, real and complex, and mixtures of two characters."""
    shape = (table.group.order, SIGNAL_COUNT)
    signals = random.normal(size=shape) + 1j * random.normal(size=shape) * random.integers(2, size=SIGNAL_COUNT)
    signals[1:, :3] *= random.random((shape[0] - 1, 3)) < 0.2
    characters = table.to_numpy()[:, table.group.class_of].T
    signals[:, -2:] = characters[:, random.integers(len(table), size=2)] @ random.normal(size=(2, 2))
    return signals


def compute_energy_ratios(kernel, signals, layer_count):
    """Return E_m/E_0 for m = 1..`layer_count` and each column of `signals`, directly from the definition."""
    table, group = kernel.table, kernel.group
    elements = group.elements()
    classes = group.class_of[group.multiply(elements[:, None], group.inverse(elements))]
    matrices = ((kernel.to_numpy()[1:] * table.degrees) @ table.to_numpy())[:, classes] / group.order
    layer = (signals / np.linalg.norm(signals, axis=0))[None]
    ratios = []
    for _ in range(layer_count):
        layer = np.abs(matrices[:, None] @ layer).reshape(-1, *signals.shape)
        ratios.append((layer**2).sum(axis=(0, 1)))
    return np.array(ratios)


def check_random_case(seed, replays):
    """Return the largest E_m/(B_m E_0) over m ≥ 2 of a random case, or None if the claim is inapplicable."""
    random = np.random.default_rng(seed)
    kernel = draw_kernel(random, draw_table(random))
    report = xs.verify(kernel, claims=["optimal-decay", CLAIM], sample=False, share=Fraction(9, 10))
    verdict = report[CLAIM]
    if verdict.status != "proved":
        assert report["optimal-decay"].status != "proved", seed
        return None
    assert not report.rates or report.rates[1].depth <= report.rates[0].depth, seed
    assert not replays or not checker.replay(report.certificate().encode()).skipped, seed
    result = verdict.get_evidence(MultilayerBounds)
    witnesses = [item for item in verdict.evidence if isinstance(item, LayerWitness)]
    signals = np.column_stack(
        [*(np.array(item.values) @ [1, 1j] for item in witnesses), draw_signals(random, kernel.table)]
    )
    layer_count = max(m for m in range(1, 13) if kernel.wavelet_count**m <= MAX_PATH_COUNT)
    ratios = compute_energy_ratios(kernel, signals, layer_count)
    for index, witness in enumerate(witnesses):
        assert 1 <= ratios[witness.layer - 1, index] / float(witness.ratio) < 1 + 1e-5, seed
    layers = range(1, layer_count + 1)
    bounds = np.array(
        [float(min(result.compute_layer_bound(m), result.constant * result.rho ** (m - 1))) for m in layers]
    )
    quotients = ratios.max(axis=1) / (bounds + 1e-25)
    assert quotients.max() <= 1 + 1e-12, seed
    return quotients[1:].max()


def report_depths():
    rows = list(iterate_depths())
    cells = ((name, kernel, depth, rate.depth, f"{float(rate.alpha):.6f}") for name, kernel, depth, rate in rows)
    print_table(["Group", "Kernel", "One-step depth", "Multilayer depth", "rho"], cells)
    print(f"Geometric mean of the ratios: {geometric_mean(rate.depth / depth for *_, depth, rate in rows):.4f}")


def report_soundness(case_count, seed):
    results = [check_random_case(seed + index, replays=index % 10 == 0) for index in range(case_count)]
    quotients = np.array([result for result in results if result is not None])
    print(f"{len(quotients)} of {case_count} cases were proved, and no cascade or witness exceeded a bound.")
    print(f"A signal reached 99% of a bound past the first layer in {np.count_nonzero(quotients > 0.99)}.")


def report_cost(baseline):
    def run_verify(checkout, name):
        command = [sys.executable, "-m", "exactscat", "verify", name]
        subprocess.run(command, cwd=checkout, check=True, capture_output=True)

    def time_call(checkout, name):
        command = [sys.executable, "-c", CALL_TIMER, name]
        return float(subprocess.run(command, cwd=checkout, check=True, capture_output=True).stdout)

    def time_group(name):
        checkouts = (baseline, Path(__file__).parents[1])
        commands = time_alternately([partial(run_verify, path, name) for path in checkouts], 3, get_child_seconds)
        calls = np.min([[time_call(path, name) for path in checkouts] for _ in range(2)], axis=0)
        return [name, *(f"{format_seconds(a)} to {format_seconds(b)}: {b / a:.2f}" for a, b in (commands, calls))]

    print_table(["Group", "Command, CPU", "Warm `xs.verify`, CPU"], map(time_group, COST_GROUPS))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["depths", "soundness", "cost"])
    parser.add_argument("baseline", nargs="?", type=Path, help="a checkout of the release to compare with")
    parser.add_argument("--cases", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.part == "depths":
        report_depths()
    elif options.part == "soundness":
        report_soundness(options.cases, options.seed)
    elif options.baseline is None:
        parser.error("cost needs the directory of the baseline checkout")
    else:
        report_cost(options.baseline)
