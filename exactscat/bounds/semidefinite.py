"""A bound on one layer beyond the linear program: a semidefinite program, proposed by Clarabel and decided exactly.

The lemma semidefinite-bound needs class multipliers c > 0 and a positive semidefinite P that satisfy one inequality for
each triple of elements. With c = 1 it is the first level of Parrilo's hierarchy for copositive matrices. The
certificate holds an integer matrix Q with P = QQᵀ, so P is positive semidefinite whatever the solver returns, and the
bound t is computed here from Q in integers.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor, gcd, log2, log10, sqrt
from typing import Any

import numpy as np

from exactscat.arithmetic.cyclotomic import Cyclotomic
from exactscat.bounds.approximation import estimate_magnitude, round_sum_down
from exactscat.bounds.evidence import SemidefiniteCertificate
from exactscat.bounds.interior_point import solve_by_normal_equations
from exactscat.bounds.linear_program import symmetrize_weights
from exactscat.bounds.pair_orbits import PairOrbits
from exactscat.characters.operations import combine_characters
from exactscat.characters.table import CharacterTable
from exactscat.checker import FORM_GUARD_BITS
from exactscat.support.array_types import Array, Float64Array, IntArray

# The solver factors a dense matrix with one row for each entry of a block, on or above the diagonal. This admits every
# group of order 120, and S7.
MAX_BLOCK_ENTRIES = 8_000
# The certificate holds one integer for each orbit of pairs under conjugation.
MAX_PAIR_ORBITS = 32_000

_MAX_MULTIPLIER = 16
_MULTIPLIER_UNIT = 2**40
# The checker rounds each fixed-point value of the form down by at most this much.
_CHECKER_ERROR = 4
_SOLVER_TOLERANCE = 1e-11
_START_DENSITY = 0.3
# The parts of the bound that rounding may cost, tried in turn until the exact check passes.
_ALLOWED_LOSSES = (1e-11, 1e-9, 1e-7, 1e-5)
_MIN_DIGITS = 7
_MAX_DIGITS = 10


def solve_semidefinite_program(
    table: CharacterTable, weights: Sequence[Cyclotomic], target: Cyclotomic, max_clarabel_triples: int = 300
) -> SemidefiniteCertificate | None:
    """Return a certificate of Σᵣ u(r)‖Pᵣf‖² ≥ t‖f‖² for f ≥ 0, or None if the program is too large or the solver fails.

    Parameters
    ----------
    table : CharacterTable
        The character table of a group whose order² entries fit in memory.
    weights : sequence of Cyclotomic
        The weight u(r) of each character, between 0 and 1.
    target : Cyclotomic
        The positive ratio of a witness. The multipliers are optimised for t = `target`.
    max_clarabel_triples : int, default=300
        A program with more variables is solved through its normal equations, which is faster and gives fewer digits.

    Examples
    --------
    >>> T, target = xs.character_table(xs.group("Z5")), (7 - xs.square_root(5)) / 10
    >>> certificate = solve_semidefinite_program(T, [xs.Cyclotomic.of(w) for w in (1, 1, 0, 0, 1)], target)
    >>> 0 < float(target - certificate.bound) < 1e-9
    True
    """
    import scipy.linalg  # noqa: F401 (loads the BLAS library of SciPy, so that the limit applies to it)
    from threadpoolctl import threadpool_limits

    # The rounding errors of BLAS, and so the certificate, depend on its thread count.
    with threadpool_limits(1, user_api="blas"):
        return _find_certificate(table, weights, target, max_clarabel_triples)


def _find_certificate(
    table: CharacterTable, weights: Sequence[Cyclotomic], target: Cyclotomic, max_clarabel_triples: int
) -> SemidefiniteCertificate | None:
    group = table.group
    # Each class of x has at least one orbit of pairs for each class of y.
    if len(table) ** 2 > MAX_PAIR_ORBITS:
        return None
    form = compute_form(table, weights)
    orbits = PairOrbits(group, _list_symmetry_exponents(table, form))
    if len(orbits.left) > MAX_PAIR_ORBITS:
        return None
    blocks = list(orbits.iterate_blocks())
    if sum(block.shape[1] * (block.shape[1] + 1) // 2 for block in blocks) > MAX_BLOCK_ENTRIES:
        return None
    scale_bits = max(0, -floor(log2(estimate_magnitude(max(weights)))) // 2)
    scale = 4**scale_bits
    shifted_form = np.array([float(value * scale) for value in (form[0] - target, *form[1:])])
    edges = group.class_of[[orbits.left, orbits.right, orbits.quotients]]
    cells = orbits.cells[group.representatives]
    proposal = _solve_moment_program(orbits, blocks, edges, cells, shifted_form, max_clarabel_triples)
    if proposal is None:
        return None
    matrix, real_multipliers = proposal
    multipliers = np.rint(real_multipliers * _MULTIPLIER_UNIT).astype(np.int64)
    for allowed_loss in _ALLOWED_LOSSES:
        root, bits = _round_root(orbits, matrix * _MULTIPLIER_UNIT, edges, multipliers, shifted_form, allowed_loss)
        bits += scale_bits
        if (bound := compute_semidefinite_bound(orbits, edges, form, multipliers, root, bits)) is not None:
            break
    else:
        return None
    rows = np.split(root, np.flatnonzero(np.diff(orbits.left)) + 1)
    return SemidefiniteCertificate(
        Cyclotomic.of(_round_bound(bound, target)),
        tuple(multipliers.tolist()),
        bits,
        tuple(tuple(row.tolist()) for row in rows),
    )


def compute_form(table: CharacterTable, weights: Sequence[Cyclotomic]) -> Sequence[Cyclotomic]:
    """Return v = Σᵣ dᵣ u(r) Re χᵣ/|G| on each class. A real f has Σᵣ u(r)‖Pᵣf‖² = Σ f(x) f(y) v(x⁻¹y)/|G|."""
    pairs = zip(symmetrize_weights(table, weights), table.degrees, strict=True)
    return combine_characters(table, [weight * Fraction(degree, table.group.order) for weight, degree in pairs])


def _list_symmetry_exponents(table: CharacterTable, form: Sequence[Cyclotomic]) -> list[int]:
    """Return -1 and, on an abelian group, each k for which the automorphism x ↦ xᵏ fixes the form."""
    classes = table.classes
    units = [k for k in range(2, classes.exponent) if gcd(k, classes.exponent) == 1] if table.group.is_abelian else []
    return [
        -1,
        *(k for k in units if all(form[c] == value for c, value in zip(classes.power_map(k), form, strict=True))),
    ]


def _round_form_down(form: Sequence[Cyclotomic], bits: int) -> Array:
    """Return integers below 2^bits times each value, and at most those that the checker derives."""
    floors = [round_sum_down([value * 2**bits], Fraction(1)).as_fraction() for value in form]
    return np.array([int(value) - _CHECKER_ERROR for value in floors], dtype=object)


def compute_semidefinite_bound(
    orbits: PairOrbits, edges: IntArray, form: Sequence[Cyclotomic], multipliers: IntArray, root: IntArray, bits: int
) -> Fraction | None:
    """Return the greatest t, rounded down, that `root` proves, or None if a triple of distinct elements fails.

    `edges` holds the classes of x, y and x⁻¹y for each orbit, and `root` the entry of 2^bits·Q on it.
    """
    if multipliers.min() < 1:
        return None
    exact_root = root.astype(object)
    products = np.array(
        [
            exact_root[orbits.labels[x]] @ exact_root[orbits.labels[y]]
            for x, y in zip(orbits.left, orbits.right, strict=True)
        ],
        dtype=object,
    )
    form_bits = 2 * bits + FORM_GUARD_BITS
    coefficients = _compute_edge_coefficients(edges, multipliers.astype(object))
    slack = (coefficients * _round_form_down(form, form_bits)[edges]).sum(axis=0)
    slack -= products[orbits.rotations].sum(axis=0) * 2 ** (1 + FORM_GUARD_BITS)
    bound_coefficients = np.where(edges == 0, coefficients, 0).sum(axis=0)
    has_bound = bound_coefficients > 0
    if slack[~has_bound].min(initial=0) < 0:
        return None
    return Fraction((slack[has_bound] // bound_coefficients[has_bound]).min(), 2**form_bits)


def _compute_edge_coefficients(edges: IntArray, multipliers: Array) -> Array:
    """Return the coefficient of the form on each edge of a triple: the sum of the multipliers of the other two."""
    coefficients: Array = multipliers[edges].sum(axis=0) - multipliers[edges]
    return coefficients


def _solve_moment_program(
    orbits: PairOrbits,
    blocks: Sequence[Float64Array],
    edges: IntArray,
    cells: IntArray,
    form: Float64Array,
    max_clarabel_triples: int,
) -> tuple[Float64Array, Float64Array] | None:
    """Return P and the multiplier of each class, as the dual solution of the program in the third moments of f.

    That program has one variable for each triple, a third as many as P has entries. A further variable for each cell
    of classes is the positive part of the coefficient of its multiplier, which ranges over an interval.
    """
    from scipy import sparse

    triples, pair_counts = orbits.list_triple_orbits()
    edges = edges[:, triples]
    triple_count = len(triples)
    cell_count = cells.max() + 1
    costs = np.zeros((cell_count, triple_count))
    for edge, coefficient in zip(edges, _compute_edge_coefficients(edges, form) / 2, strict=True):
        costs[cells[edge], np.arange(triple_count)] += coefficient
    left = orbits.left[orbits.rotations[:, triples]]
    right = orbits.right[orbits.rotations[:, triples]]
    identity = sparse.eye_array(cell_count)
    inequalities = sparse.block_array(
        [[sparse.csr_array(-costs), identity], [None, identity], [sparse.eye_array(triple_count), None]], format="csr"
    )
    block_maps = []
    for block in blocks:
        sums: Any = sum(block[x] @ block[y].swapaxes(1, 2) for x, y in zip(left, right, strict=True))
        entries = (sums + sums.swapaxes(1, 2)).reshape(triple_count, -1) / 2
        entries[np.abs(entries) < 1e-14] = 0
        block_map: Any = sparse.csr_array(entries).T.tocsr()
        block_map.resize(block_map.shape[0], triple_count + cell_count)
        block_maps.append((block_map, block.shape[1]))
    objective = np.concatenate([costs.sum(axis=0), np.full(cell_count, _MAX_MULTIPLIER - 1)])
    normalization = np.concatenate([(edges == 0).sum(axis=0), np.zeros(cell_count)])
    if triple_count > max_clarabel_triples:
        # The moments of a signal whose entries are independent, and 1 with this probability, are strictly feasible.
        moments = pair_counts * _START_DENSITY ** np.maximum(0, np.count_nonzero(edges, axis=0) - 1)
        start = np.concatenate([moments, np.maximum(costs @ moments, 0) + _START_DENSITY**2])
        start /= normalization @ start
        duals, grams = solve_by_normal_equations(
            objective, normalization, inequalities, block_maps, start, _is_precise_enough
        )
    else:
        duals, grams = _solve_with_clarabel(objective, normalization, inequalities, block_maps)
    if not all((np.abs(dual) < 1e6).all() for dual in (duals, *grams)):
        return None
    matrix = np.zeros(orbits.labels.shape)
    for block, gram in zip(blocks, grams, strict=True):
        matrix += (gram @ block).reshape(len(block), -1) @ block.reshape(len(block), -1).T
    return matrix, 1 + np.maximum(duals[cells], 0)


def _solve_with_clarabel(
    objective: Float64Array, normalization: Float64Array, inequalities: Any, blocks: Sequence[tuple[Any, int]]
) -> tuple[Float64Array, list[Float64Array]]:
    """Solve the program that `solve_by_normal_equations` takes, to more digits."""
    import clarabel
    from scipy import sparse

    rows = [sparse.csr_array(normalization[None]), -inequalities]
    cones = [clarabel.ZeroConeT(1), clarabel.NonnegativeConeT(inequalities.shape[0])]
    for block_map, size in blocks:
        i, j, factors = _list_triangle_entries(size)
        rows.append(block_map[i * size + j].multiply(-factors[:, None]))
        cones.append(clarabel.PSDTriangleConeT(size))
    constraints = sparse.csc_matrix(sparse.vstack(rows))
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.max_threads = 1
    # Both would make the result depend on the arbitrary bases of the blocks.
    settings.equilibrate_enable = settings.chordal_decomposition_enable = False
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = _SOLVER_TOLERANCE
    quadratic = sparse.csc_matrix((len(objective), len(objective)))
    limits = np.eye(1, constraints.shape[0])[0]
    solution = clarabel.DefaultSolver(quadratic, objective, constraints, limits, cones, settings).solve()
    _, duals, *triangles = np.split(np.array(solution.z), np.cumsum([row.shape[0] for row in rows[:-1]]))
    grams = [np.zeros((size, size)) for _, size in blocks]
    for gram, triangle in zip(grams, triangles, strict=True):
        i, j, factors = _list_triangle_entries(len(gram))
        gram[i, j] = gram[j, i] = triangle / factors
    return duals, grams


def _is_precise_enough(error: float, cost: float) -> bool:
    """Whether the solver's `error` is below 1e-8, or below a thousandth of the gap that remains, which is `cost`."""
    return error < max(1e-8, abs(cost) / 1000)


def _list_triangle_entries(size: int) -> tuple[IntArray, IntArray, Float64Array]:
    """Return the indices and scale factors with which Clarabel stores a symmetric matrix as a vector."""
    i, j = np.tril_indices(size)
    return i, j, np.where(i == j, 1, sqrt(2))


def _round_root(
    orbits: PairOrbits,
    matrix: Float64Array,
    edges: IntArray,
    multipliers: IntArray,
    form: Float64Array,
    allowed_loss: float,
) -> tuple[IntArray, int]:
    """Return the integers 2^bits·Q on the orbits, and bits, for a Q with QQᵀ near `matrix`.

    Adding ε(|G|·I - J) keeps a matrix positive semidefinite and lowers each entry off the diagonal by ε. That absorbs
    the solver's infeasibility and the rounding on the triples of distinct elements, and costs about ε|G| of the bound.
    """
    order = len(matrix)
    limits = (_compute_edge_coefficients(edges, multipliers) * form[edges]).sum(axis=0) / 2
    excess = matrix[orbits.left, orbits.right][orbits.rotations].sum(axis=0) - limits
    margin = allowed_loss * _MULTIPLIER_UNIT / order
    shift = excess[edges.all(axis=0)].max(initial=0) / 3 + margin
    values, vectors = np.linalg.eigh(matrix + shift * (order * np.eye(order) - 1))
    root = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T
    bits = ceil(log2(2 * (1 + np.abs(root).sum(axis=1).max()) / margin))
    # The entries of a poor proposal exceed 64 bits.
    return np.array(list(map(round, np.ldexp(root[orbits.left, orbits.right], bits).tolist())), dtype=object), bits


def _round_bound(bound: Fraction, target: Cyclotomic) -> Fraction:
    """Round `bound` down to the digits that it shares with `target`, from 7 to 10, to drop solver noise."""
    exponent = min(-1, floor(log10(estimate_magnitude(target))))
    gap = max(float((target - bound) / Fraction(10) ** exponent), 10.0 ** (1 - _MAX_DIGITS))
    unit = Fraction(10) ** (exponent + min(1 - _MIN_DIGITS, ceil(log10(gap))))
    return floor(bound / unit) * unit
