"""Scattering in balls beside dense arb_mat and acb_mat products, at 128 bits, on one thread.

Both sides enclose U[p]f and S[p]f for every path of one signal, to depth 3 with J = 3, and neither the energies. The
time of exactscat includes making a FLINT ball of every output. The peer multiplies a whole layer at once, with all
filters stacked.
"""

import time
from collections.abc import Iterator
from statistics import geometric_mean

import numpy as np
from common import format_ratio, format_seconds, measure_best_time, print_table
from flint import acb, acb_mat, arb, arb_mat, ctx
from scattering import RANDOM, build_random_kernel
from threadpoolctl import threadpool_limits

import exactscat as xs

BITS, DEPTH, WAVELETS = 128, 3, 3
NAMED = ["Z28 x Z28", "Aff(31)", "S6"]
OTHERS = ["S4", "A5", "S5", "PSL(2,7)", "Z509"]


def build_dense_matrices(kernel: xs.Kernel, real: bool) -> list:
    """Return the matrix of the low-pass, and those of all wavelets side by side."""
    group, table = kernel.group, kernel.table
    characters = np.array([value.ball() for value in table.pool], dtype=object)[table.index]
    weights = [[v.ball() * d / group.order for v, d in zip(row, table.degrees, strict=True)] for row in kernel.rows]
    wavelets = np.array((acb_mat(weights) * acb_mat(characters.tolist())).tolist(), dtype=object)
    wavelets = np.frompyfunc(lambda ball: ball.real, 1, 1)(wavelets) if real else wavelets
    quotients = group.class_of[group.multiply(group.inverse(group.elements())[:, None], group.elements())]
    blocks = wavelets[0][quotients], np.hstack([row[quotients] for row in wavelets[1:]])
    return [(arb_mat if real else acb_mat)(block.tolist()) for block in blocks]


def run_dense_cascade(low_pass: arb_mat | acb_mat, bank: arb_mat | acb_mat, signal: np.ndarray) -> list[arb]:
    """One product for the wavelets of each layer, and one for the low-pass of all paths."""
    order, layers = len(signal), [[arb(value) for value in signal.tolist()]]
    for _ in range(DEPTH):
        layer = type(bank)(len(layers[-1]) // order, order, layers[-1])
        layers.append(list(map(abs, (layer * bank).entries())))
    values = [value for layer in layers for value in layer]
    return (type(bank)(len(values) // order, order, values) * low_pass).entries()


def list_outputs(result: object) -> list[arb]:
    return [value for path in result.paths for value in result.output_values(path)]


def iterate_rows(names: list[str], real: bool) -> Iterator[list[str]]:
    def time_job(job, repeats=3):
        return measure_best_time(job, repeats, budget=2, clock=time.process_time)

    ratios = []
    for name in names:
        kernel = build_random_kernel(name, WAVELETS, real)
        signal = RANDOM.standard_normal(kernel.group.order)
        network = xs.Scattering(kernel, DEPTH)
        cold, _ = time_job(lambda n=network, f=signal: n.enclose(f, BITS), repeats=1)
        seconds, outputs = time_job(lambda n=network, f=signal: list_outputs(n.enclose(f, BITS)))
        with ctx.workprec(BITS):
            peer_setup, matrices = time_job(lambda k=kernel: build_dense_matrices(k, real), repeats=1)
            peer, peer_outputs = time_job(lambda m=matrices, f=signal: run_dense_cascade(*m, f))
        if not all(
            a.is_finite() and b.is_finite() and acb(a).overlaps(acb(b))
            for a, b in zip(outputs, peer_outputs, strict=True)
        ):
            raise SystemExit(f"The balls on {name} do not overlap.")
        radii = [max(float(ball.rad()) for ball in balls) for balls in (outputs, peer_outputs)]
        ratios.append(peer / seconds)
        times = map(format_seconds, (cold, peer_setup, seconds, peer))
        yield [name, *times, format_ratio(ratios[-1]), *(f"{radius:.0e}" for radius in radii)]
    yield ["geometric mean", *[""] * 4, f"{geometric_mean(ratios):.1f}x", "", ""]


if __name__ == "__main__":
    header = ["Group", "Our set-up and first signal", "Its set-up", "exactscat", "Dense", "Speed-up"]
    header += ["Our largest radius", "Its largest radius"]
    with threadpool_limits(1):
        for title, names, real in [
            ("Real wavelets, against arb_mat", NAMED, True),
            ("Complex wavelets, against acb_mat", NAMED, False),
            ("Other groups, real wavelets", OTHERS, True),
        ]:
            print(f"{title}:\n")
            print_table(header, iterate_rows(names, real))
