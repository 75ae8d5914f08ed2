"""Prove a bound on one layer by branch and bound on the support of a counterexample (lemma excluded-supports).

Floats select the branches and propose one integer vector for each step. `ExclusionProof` accepts a step only after
checking it in integers.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, combinations
from math import floor, log10

import numpy as np

from exactscat.arithmetic.cyclotomic import Cyclotomic
from exactscat.bounds.approximation import estimate_magnitude, round_sum_down
from exactscat.bounds.evidence import ExclusionCertificate, NonnegativeWitness
from exactscat.bounds.semidefinite import compute_form
from exactscat.bounds.witnesses import certify_signal
from exactscat.characters.table import CharacterTable
from exactscat.checker import MAX_SYMMETRIC_SIZE
from exactscat.groups.base import Group
from exactscat.support.array_types import Float64Array

Support = tuple[int, ...]

# The digits of the witness ratio that the bound keeps.
_BOUND_DIGITS = 9
_FORM_BITS = 52
# The precisions at which a proposed vector is rounded, in turn. Short integers keep the certificate small.
_VECTOR_PEAKS = (99, 9_999, 10**8, 10**15)
# The relative slack that a proposed vector keeps in each inequality, for that rounding.
_MARGIN = 1e-4
# A step on a larger set takes longer, and counts as several.
_UNIT_COST_SIZE = 14
_WITNESS_PEAK = 10**6


class _SearchFailedError(Exception):
    """The step limit is reached, or floats cannot resolve a step."""


class _BoundViolatedError(Exception):
    """In floats, the nonnegative `signal` has a ratio below the bound."""

    def __init__(self, signal: Float64Array) -> None:
        super().__init__()
        self.signal = signal


class ExclusionProof:
    """The steps so far, each checked exactly, and the sets that they exclude.

    Parameters
    ----------
    group : Group
        A group whose order² entries fit in memory.
    form : sequence of int
        The function a of the lemma on each class. It is equal on inverse classes.
    """

    def __init__(self, group: Group, form: Sequence[int]) -> None:
        elements = group.elements()
        inverses = group.inverse(elements)
        self._quotients = group.multiply(inverses[:, None], elements)
        self._products: list[list[int]] = self._quotients[inverses].tolist()
        conjugations = np.unique(group.multiply(self._quotients, elements[:, None]), axis=0)
        self._symmetries = np.vstack([conjugations, conjugations[:, inverses]])
        self.matrix = np.array(form, dtype=object)[group.class_of[self._quotients]]
        self.steps: list[tuple[Support, tuple[int, ...]]] = []
        self._last_elements: defaultdict[Support, set[int]] = defaultdict(set)
        # For an excluded image {1, x} ∪ K, x is listed under the sorted tuple K.
        self._completions: defaultdict[Support, set[int]] = defaultdict(set)
        self._symmetric_cache: dict[Support, set[int]] = {}

    def list_candidates(self, support: Support) -> list[int]:
        """Return the elements x outside `support` for which no step excludes `support` ∪ {x}."""
        blocked = set(support)
        for size in range(1, len(support) + 1):
            prefix = support[:size]
            blocked.update(self._last_elements.get(prefix, ()), self._find_symmetric_completions(prefix))
        return [element for element in range(len(self.matrix)) if element not in blocked]

    def add_step(self, support: Support, vector: Sequence[int]) -> bool:
        """Append the step if `vector` excludes `support` by either rule of the lemma. Return whether it does."""
        if max(vector) <= 0:
            return False
        entries = np.array(vector, dtype=object)
        columns = self.matrix[:, support]
        image = columns[list(support)] @ entries
        is_indefinite = min(vector) < 0 and image @ entries <= 0
        if not is_indefinite and (min(image) < 0 or (columns[self.list_candidates(support)] @ entries < 0).any()):
            return False
        self.steps.append((support, tuple(vector)))
        self._last_elements[support[:-1]].add(support[-1])
        if len(support) <= MAX_SYMMETRIC_SIZE:
            self._exclude_images(support)
        return True

    def _exclude_images(self, support: Support) -> None:
        images = self._symmetries[:, support]
        translates = np.sort(self._quotients[images[:, :, None], images[:, None, :]]).reshape(-1, len(support))
        for image in set(map(tuple, translates[:, 1:].tolist())):
            for index, element in enumerate(image):
                self._completions[image[:index] + image[index + 1 :]].add(element)
        self._symmetric_cache.clear()

    def _find_symmetric_completions(self, support: Support) -> set[int]:
        """Return each x for which an excluded image consists of x, the last element of `support`, and others of it."""
        if support not in self._symmetric_cache:
            others = sorted(self._quotients[support[-1], support[:-1]].tolist())
            keys = chain.from_iterable(combinations(others, size) for size in range(MAX_SYMMETRIC_SIZE - 1))
            completions = set().union(*filter(None, map(self._completions.get, keys)))
            self._symmetric_cache[support] = set(map(self._products[support[-1]].__getitem__, completions))
        return self._symmetric_cache[support]


class _BranchAndBound:
    """The search in floats. It extends a support S only while the submatrix A_S is positive definite."""

    def __init__(self, proof: ExclusionProof, max_step_count: int) -> None:
        self._proof = proof
        self._matrix = np.ldexp(proof.matrix.astype(float), -_FORM_BITS)
        self._remaining_steps: float = max_step_count
        # Symmetric candidates tie up to rounding error. These factors select the same one on every machine.
        self._tie_breakers = 1 - 1e-7 * np.arange(len(self._matrix))

    def exclude_support(self, support: Support) -> None:
        """Add steps that end with one for `support`, or raise `_SearchFailedError` or `_BoundViolatedError`."""
        rows = self._matrix[list(support)]
        # Column x, with a 1 at x, minimises the form among the vectors on S ∪ {x}. Its value is the pivot of x.
        extensions = -np.linalg.solve(rows[:, support], rows)
        pivots = self._matrix[0, 0] + (extensions * rows).sum(axis=0)
        # The image of any vector on S is exactly zero outside these elements.
        is_adjacent = rows.any(axis=0)
        while True:
            candidates = np.array(self._proof.list_candidates(support), dtype=int)
            candidates = candidates[is_adjacent[candidates]]
            branches = candidates[pivots[candidates] > 0]
            combination, violations = _combine_rows(extensions[:, branches] / np.sqrt(pivots[branches]))
            if violations.max(initial=-1) < 0:
                break
            self.exclude_support((*support, int(branches[np.argmax(violations * self._tie_breakers[branches])])))
        is_violated = combination @ extensions[:, candidates] > -(_MARGIN**2)
        for element in candidates[is_violated & (pivots[candidates] <= 0)].tolist():
            vector = np.append(extensions[:, element], 1)
            if vector.min() >= 0:
                raise _BoundViolatedError(self._refine_signal([*support, element], vector))
            self._add_rounded_step((*support, element), vector)
        self._add_rounded_step(support, np.linalg.solve(rows[:, support], combination))

    def _refine_signal(self, support: list[int], vector: Float64Array) -> Float64Array:
        """Return the signal of least ratio on `support` if it has one sign, and otherwise `vector`, with maximum 1."""
        eigenvector = np.linalg.eigh(self._matrix[np.ix_(support, support)])[1][:, 0]
        signal = np.zeros(len(self._matrix))
        signal[support] = np.abs(eigenvector) if eigenvector.min() * eigenvector.max() > 0 else vector
        return np.asarray(signal / signal.max())

    def _add_rounded_step(self, support: Support, vector: Float64Array) -> None:
        self._remaining_steps -= max(1, len(support) / _UNIT_COST_SIZE) ** 2
        if self._remaining_steps < 0 or not np.isfinite(vector).all():
            raise _SearchFailedError
        vector = vector / np.abs(vector).max()
        roundings = (np.rint(vector * peak).astype(np.int64).tolist() for peak in _VECTOR_PEAKS)
        if not any(self._proof.add_step(support, rounded) for rounded in roundings):
            raise _SearchFailedError


def _combine_rows(rows: Float64Array) -> tuple[Float64Array, Float64Array]:
    """Return the λ > 0 that minimises the positive part of λ·`rows`, and a positive multiple of λ·`rows` plus a margin.

    For `rows` = -A_S⁻¹A_SR, the vector v = A_S⁻¹λ has Av = λ on S and Av = -λ·`rows` on R.
    """
    from scipy.optimize import nnls

    row_count, column_count = rows.shape
    if not column_count:
        return np.full(row_count, 1 / row_count), np.zeros(0)
    norms = np.linalg.norm(rows, axis=1) + 1e-12
    scaled = rows / norms[:, None]
    system = np.zeros((column_count + 1, row_count + column_count))
    system[:-1, :row_count] = scaled.T + 10 * _MARGIN
    system[:-1, row_count:] = np.eye(column_count)
    system[-1, :row_count] = 1
    weights = nnls(system, np.eye(1, column_count + 1, column_count)[0])[0][:row_count]
    weights = weights / weights.sum() + _MARGIN
    return weights / norms / (weights / norms).sum(), weights @ scaled + _MARGIN / 10


def exclude_supports(
    table: CharacterTable, weights: Sequence[Cyclotomic], target: Cyclotomic, max_step_count: int
) -> ExclusionCertificate | NonnegativeWitness | None:
    """Return a certificate of a bound just below `target`, a witness below `target`, or None if the search fails.

    Parameters
    ----------
    table : CharacterTable
        The character table of a group whose order² entries fit in memory.
    weights : sequence of Cyclotomic
        The weight u(r) of each character.
    target : Cyclotomic
        The positive ratio of a witness.
    max_step_count : int
        The maximum number of steps in the certificate. A step on a large set counts as several.

    Examples
    --------
    >>> T, weights = xs.character_table(xs.group("Z5")), [xs.Cyclotomic.of(w) for w in (1, 1, 0, 0, 1)]
    >>> float(exclude_supports(T, weights, (7 - xs.square_root(5)) / 10, 100).bound)
    0.4763932021
    >>> exclude_supports(T, weights, xs.Cyclotomic.of(Fraction(1, 2)), 100).ratio == (7 - xs.square_root(5)) / 10
    True
    """
    form = compute_form(table, weights)
    scale = max(map(estimate_magnitude, (target, *(weight for weight in set(weights) if weight > 0))))
    unit = Fraction(10) ** (floor(log10(max(estimate_magnitude(target), scale / 1_000))) - _BOUND_DIGITS)
    bound = round_sum_down([target], unit) - unit
    bits = _FORM_BITS + (1 // scale).bit_length() - 1
    values = (form[0] - bound, *form[1:])
    rounded_form = [int(round_sum_down([value * 2**bits], Fraction(1)).as_fraction()) for value in values]
    if bound <= 0 or rounded_form[0] <= 0:
        return None
    proof = ExclusionProof(table.group, rounded_form)
    try:
        _BranchAndBound(proof, max_step_count).exclude_support((0,))
    except _BoundViolatedError as violation:
        witness = certify_signal(table, weights, np.rint(violation.signal * _WITNESS_PEAK).astype(int).tolist())
        return witness if witness is not None and witness.ratio < target else None
    except (_SearchFailedError, np.linalg.LinAlgError, RuntimeError):  # nnls raises the last at its iteration limit.
        return None
    return ExclusionCertificate(bound, bits, tuple(rounded_form), tuple(proof.steps))
