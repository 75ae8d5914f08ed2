"""The exact check of a table against a program of virtual characters. proofs/large-groups.md proves it sound."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from math import lcm

import numpy as np
from flint import fmpz, fmpz_mat

from exactscat.arithmetic.cyclotomic import Cyclotomic
from exactscat.arithmetic.residues import compute_root_powers
from exactscat.arithmetic.units import find_unit_generators
from exactscat.arithmetic.zumbroich import factor_prime_powers
from exactscat.characters.lattice.steps import CyclicStep, InductionStep, OperationStep, PermutationStep, Step
from exactscat.characters.proof import compute_galois_images
from exactscat.errors import ProofError
from exactscat.groups.large.classes import LargeClasses
from exactscat.support.array_types import IntArray
from exactscat.support.progress import ProgressBar


@dataclass(frozen=True)
class Program:
    """`steps` that build virtual characters. Their operands are the rows of `operands`, in coordinates of the table."""

    steps: list[Step]
    operands: list[list[int]]


class _CongruenceLattice:
    """A lattice between `modulus`·Zᵏ and Zᵏ, for k = `dimension`, stored as the congruences that define it."""

    def __init__(self, dimension: int, modulus: int) -> None:
        self._modulus = modulus
        #: For each prime power q, nonzero rows r. A vector x lies in the lattice if each r·x is 0 modulo its q.
        self._congruences = {
            power: np.eye(dimension, dtype=np.int64 if dimension * power**2 < 2**63 else object)
            for _, power in factor_prime_powers(modulus)
        }

    @property
    def is_complete(self) -> bool:
        return not any(map(len, self._congruences.values()))

    def add_vector(self, vector: list[int]) -> bool:
        """Add `vector` to the lattice, and return whether it lay outside."""
        is_enlarged = False
        entries = np.array([entry % self._modulus for entry in vector], np.int64)
        for power, rows in self._congruences.items():
            if not len(rows):
                continue
            residues = rows @ (entries % power).astype(rows.dtype) % power
            if not len(violated := residues.nonzero()[0]):
                continue
            is_enlarged = True
            # The residue of minimum valuation divides the others, so its row cancels them.
            divisors = np.gcd(residues[violated], power)
            pivot = violated[divisors.argmin()]
            divisor = int(divisors.min())
            factors = residues[violated] // divisor * pow(int(residues[pivot]) // divisor, -1, power) % power
            pivot_row = rows[pivot].copy()
            differences = rows[violated] - factors[:, None] * pivot_row
            rows[violated] = differences - differences // power * power
            rows[pivot] = pivot_row * (power // divisor) % power
            self._congruences[power] = rows[rows.any(axis=1)]
        return is_enlarged


class _Residues:
    """Class functions modulo a prime above `bound` whose field holds the roots of unity of order `exponent`."""

    def __init__(self, exponent: int, bound: int) -> None:
        self.prime = next(n for n in count(bound + 1 + -bound % exponent, exponent) if fmpz(n).is_prime())
        cofactors = [(self.prime - 1) // factor for factor, _ in factor_prime_powers(exponent)]
        self._generator = next(g for g in count(2) if all(pow(g, power, self.prime) != 1 for power in cofactors))
        self._roots: dict[int, IntArray] = {}

    def get_roots(self, order: int) -> IntArray:
        """Return the images of the powers of E(`order`), as Python integers."""
        if order not in self._roots:
            self._roots[order] = np.array(compute_root_powers(self._generator, order, self.prime), object)
        return self._roots[order]

    def reduce_value(self, value: Cyclotomic) -> int:
        roots = self.get_roots(value.conductor)
        return int(sum(coefficient * roots[exponent] for exponent, coefficient in value.terms) % self.prime)

    def center_values(self, values: IntArray) -> IntArray:
        """Return the residues of minimum absolute value. Rational integers stay short, so products are faster."""
        half = self.prime // 2
        return (values + half) % self.prime - half

    def multiply_matrices(self, left: IntArray, right: fmpz_mat) -> IntArray:
        """Return the centred product of `left`, which holds Python integers, and `right`."""
        product = fmpz_mat(left.tolist()) * right
        return self.center_values(np.array(list(map(int, product.entries())), object)).reshape(-1, product.ncols())


def check_program(classes: LargeClasses, pool: Sequence[Cyclotomic], index: IntArray, program: Program) -> Program:
    """Prove that the rows of `pool[index]` are the irreducible characters, or raise `ProofError`.

    The columns follow `classes`, and the values in `pool` are distinct. Returns `program` without the steps that do
    not enlarge the lattice.
    """
    order = classes.tree.order
    class_count = len(classes.sizes)
    exponent = lcm(*classes.orders.tolist())
    _check_values(classes, pool, index, exponent)
    heights = np.array([sum(abs(coefficient) for _, coefficient in value.terms) for value in pool], object)
    row_heights = heights[index].max(axis=1)
    operands = np.array(program.operands, object).reshape(-1, class_count)
    operand_heights = (abs(operands) @ row_heights).tolist()
    height = max(row_heights.max(), *(_bound_step(step, order, operand_heights) for step in program.steps))
    # |G| times each inner product below is a rational integer of less than half the prime.
    residues = _Residues(exponent, 2 * order * height * row_heights.max())
    rows = residues.center_values(np.array([residues.reduce_value(value) for value in pool], object))[index]
    weighted = rows[:, classes.compute_power_map(-1)] * classes.sizes.astype(object)
    dual = fmpz_mat(weighted.T.tolist())
    if not np.array_equal(residues.multiply_matrices(rows, dual), order * np.eye(class_count, dtype=object)):
        raise ProofError("The rows of the table are not orthonormal.")
    operand_rows = operands.copy()
    if used := sorted(
        {operand for step in program.steps if isinstance(step, OperationStep) for operand in step.operands}
    ):
        operand_rows[used] = residues.multiply_matrices(operands[used], fmpz_mat(rows.tolist()))
    members: list[list[int]] = [[] for _ in program.steps]
    # Steps on one subgroup are evaluated consecutively, so that it is enumerated once.
    ordered_steps = sorted(enumerate(program.steps), key=lambda entry: _get_subgroup_key(entry[1]))
    for step_index, step in ProgressBar(ordered_steps, description="proof"):
        members[step_index] = _evaluate_step(step, classes, residues, operand_rows)
    sums = residues.multiply_matrices(residues.center_values(np.array(members, object)), dual)
    if (sums % order).any():
        raise ProofError(
            "A virtual character is not an integer combination of the rows. Two columns may be swapped, or the table "
            "may belong to another group."
        )
    return Program(_select_spanning_steps(program, (sums // order).tolist(), order), program.operands)


def _get_subgroup_key(step: Step) -> bytes:
    return np.array(step.generators).tobytes() if isinstance(step, InductionStep) else b""


def _check_values(classes: LargeClasses, pool: Sequence[Cyclotomic], index: IntArray, exponent: int) -> None:
    class_count = len(classes.sizes)
    values = {value: pool_index for pool_index, value in enumerate(pool)}
    if index.shape != (class_count, class_count) or len(values) != len(pool) or index.min() < 0:
        raise ProofError(f"The table must hold {class_count} x {class_count} indices of distinct values.")
    if any(value.denominator != 1 or exponent % value.conductor for value in pool):
        raise ProofError(f"A value of the table is not a sum of roots of unity whose orders divide {exponent}.")
    if not all(pool[degree].is_rational and pool[degree].as_fraction() > 0 for degree in index[:, 0].tolist()):
        raise ProofError("A degree of the table is not a positive integer.")
    for unit, _ in find_unit_generators(exponent):
        if not np.array_equal(compute_galois_images(values, unit)[index], index[:, classes.compute_power_map(unit)]):
            raise ProofError(f"The table disagrees with the power map for the exponent {unit}.")


def _bound_step(step: Step, order: int, operand_heights: list[int]) -> int:
    """Bound the absolute values of the function of `step`. An induced character has degree at most |G|."""
    match step:
        case OperationStep("product", (first, second)):
            return operand_heights[first] * operand_heights[second]
        case OperationStep("delta", (operand,), prime):
            return int(operand_heights[operand] ** prime)
        case OperationStep("adams", (operand,)):
            return operand_heights[operand]
    return order


def _evaluate_step(step: Step, classes: LargeClasses, residues: _Residues, operand_rows: IntArray) -> list[int]:
    modulus = residues.prime
    match step:
        case PermutationStep():
            values = step.compute_values(classes)
        case OperationStep("product", (first, second)):
            values = operand_rows[first] * operand_rows[second] % modulus
        case OperationStep("adams", (operand,), prime):
            values = operand_rows[operand][classes.compute_power_map(prime)]
        case OperationStep("delta", (operand,), prime) if fmpz(prime).is_prime() and classes.tree.order % prime == 0:
            row = operand_rows[operand]
            values = (row**prime - row[classes.compute_power_map(prime)]) * pow(prime, -1, modulus) % modulus
        case CyclicStep(class_index, exponent):
            powers = classes.power_classes[class_index]
            values = _induce_values(classes, residues, powers[None], exponent, np.ones((1, 1), np.int64))
        case InductionStep(subgroup, exponent):
            values = _induce_values(classes, residues, subgroup.power_classes, exponent, step.count_values())
        case _:
            raise ProofError(f"{step} is not a step that gives a virtual character.")
    entries: list[int] = values.tolist()
    return entries


def _induce_values(
    classes: LargeClasses, residues: _Residues, power_classes: IntArray, exponent: int, counts: IntArray
) -> IntArray:
    """Induce from ⟨z⟩ × Q. The arrays are those of `ElementarySubgroup`, and z maps to that `exponent` of its root."""
    cyclic_order = power_classes.shape[1]
    cyclic_roots = residues.get_roots(cyclic_order)[np.arange(cyclic_order) * exponent % cyclic_order]
    sums = np.zeros(len(classes.sizes), object)
    np.add.at(sums, power_classes, np.outer(counts.astype(object) @ residues.get_roots(counts.shape[1]), cyclic_roots))
    inverse_order = pow(cyclic_order * int(counts.sum()), -1, residues.prime)
    values: IntArray = sums * classes.centralizer_orders.astype(object) * inverse_order % residues.prime
    return values


def _select_spanning_steps(program: Program, coordinates: list[list[int]], order: int) -> list[Step]:
    """Check that each operand is in the lattice of the earlier steps, and that all steps span the rows."""
    lattice = _CongruenceLattice(len(coordinates[0]), order)
    checked_operands: set[int] = set()
    steps = []
    for step, vector in zip(program.steps, coordinates, strict=True):
        for operand in set(step.operands) - checked_operands if isinstance(step, OperationStep) else ():
            if lattice.add_vector(program.operands[operand]):
                raise ProofError(f"Operand {operand} of the program is not known to be a virtual character.")
            checked_operands.add(operand)
        if lattice.add_vector(vector):
            steps.append(step)
    if not lattice.is_complete:
        raise ProofError("The program has deficient rank: its virtual characters do not span the rows of the table.")
    return steps
