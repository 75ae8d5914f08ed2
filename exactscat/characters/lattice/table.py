"""Proved character tables of groups that are not enumerated, and the data from which a checker replays the proof."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from exactscat.arithmetic.cyclotomic import Cyclotomic
from exactscat.characters.class_algebra import ClassAlgebra
from exactscat.characters.lattice.proof import Program, check_program
from exactscat.characters.lattice.search import LatticeSearch
from exactscat.characters.lattice.serialization import serialize_proof
from exactscat.characters.lattice.space import ClassFunctionSpace
from exactscat.characters.ordering import sort_characters
from exactscat.characters.proof import check_power_maps
from exactscat.characters.table import CharacterTable, TableProof
from exactscat.errors import ProofError
from exactscat.groups.base import Group
from exactscat.groups.large.classes import LargeClasses
from exactscat.groups.large.search import ClassSearch
from exactscat.groups.limits import check_large_group_limits
from exactscat.groups.stabilizer_chain import StabilizerChain
from exactscat.support.array_types import IntArray

_PROOF = TableProof(
    "virtual characters, without enumeration",
    ("class-leaves", "virtual-characters"),
    (
        "classes, centralisers and power maps, from the generators",
        "degrees and integrality",
        "the Galois action on columns",
        "orthonormality",
        "that virtual characters span the rows",
    ),
)


@dataclass(frozen=True, eq=False)
class ProvedRows:
    """The table `pool[index]` in the stored order, with the `classes` and the `program` that prove it."""

    classes: LargeClasses
    pool: list[Cyclotomic]
    index: IntArray
    program: Program


_PROVED_ROWS: WeakKeyDictionary[CharacterTable, ProvedRows] = WeakKeyDictionary()


def find_proved_rows(group: Group) -> ProvedRows:
    """Search for the irreducible characters of `group`, on its stored classes, and prove them."""
    if (permutation_group := group.permutation_group) is not None:
        classes = permutation_group.large_classes
    else:
        generators = group.compute_generator_images()
        check_large_group_limits(group.name, group.order, generators.shape[1])
        representatives = group.compute_representative_images()
        class_search = ClassSearch(StabilizerChain(generators), group.name, initial_elements=representatives)
        classes = LargeClasses(class_search, representatives)
    check_power_maps(group, ClassAlgebra(group, classes))
    space = ClassFunctionSpace(classes)
    search = LatticeSearch(space)
    search.find_irreducibles()
    pool, index, rows = sort_characters(*space.build_pool(search.irreducibles))
    operands = space.embed_functions(np.array(search.operands, np.int64).reshape(-1, len(index)))
    coordinates = np.rint(operands @ space.embed_functions(search.irreducibles[rows]).T).astype(np.int64)
    program = check_program(classes, pool, index, Program(search.steps, coordinates.tolist()))
    return ProvedRows(classes, pool, index, program)


def compute_lattice_table(group: Group) -> CharacterTable:
    """Return the proved table of `group`, uncached, by virtual characters. The group may also be enumerable."""
    rows = find_proved_rows(group)
    table = CharacterTable(group, rows.pool, rows.index, _PROOF)
    _PROVED_ROWS[table] = rows
    return table


def prove_closed_form(
    group: Group, pool: Sequence[Cyclotomic], index: IntArray, labels: Sequence[str] | None
) -> CharacterTable:
    """Return `pool[index]`, in the stored order, as a table, or raise `ProofError` unless it equals the proved one."""
    proof = replace(_PROOF, method="closed form, with the check by virtual characters")
    table = CharacterTable(group, pool, index, proof, labels)
    _get_proved_rows(table)
    return table


def _get_proved_rows(table: CharacterTable) -> ProvedRows:
    if table not in _PROVED_ROWS:
        rows = find_proved_rows(table.group)
        pool_indices = {value: pool_index for pool_index, value in enumerate(rows.pool)}
        if not np.array_equal(np.array([pool_indices.get(value, -1) for value in table.pool])[table.index], rows.index):
            raise ProofError(
                f"The table stated for {table.group.name} differs from the one proved from its generators."
            )
        _PROVED_ROWS[table] = rows
    return _PROVED_ROWS[table]


def build_proof_data(table: CharacterTable) -> dict[str, Any]:
    """Return the proof of `table` as plain JSON values, as specified in proofs/large-groups.md.

    It refers to the permutations of `table.group.compute_generator_images()`. A table that another method proved is
    proved again, and `LimitError` is raised if its group exceeds a limit. The rows must be in the order of
    `sort_characters`, which excludes an `AbelianTable`.
    """
    rows = _get_proved_rows(table)
    return serialize_proof(rows.classes, rows.program)
