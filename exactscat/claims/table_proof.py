"""The fields `table` and `proof` of a certificate. From `proof` the checker replays a table without enumeration."""

import numpy as np

from exactscat import checker
from exactscat.characters.compute import character_table
from exactscat.characters.lattice.table import build_proof_data
from exactscat.characters.table import CharacterTable
from exactscat.claims.rules.claim import Json
from exactscat.errors import LimitError
from exactscat.groups.abelian import AbelianGroup
from exactscat.groups.base import Group
from exactscat.groups.constructions.direct_product import DirectProduct
from exactscat.groups.limits import MAX_LARGE_CLASSES, MAX_LARGE_DEGREE, MAX_LARGE_ORDER
from exactscat.groups.permutation import PermutationGroup

# Above this order the proof replays much faster than the enumeration, and no claim that is replayed needs all elements.
_MIN_ORDER = 200_000
# With more classes, the search for the proof may take longer than the enumeration.
_MAX_CLASSES_IF_ENUMERABLE = 120


def serialize_table(table: CharacterTable, *, has_proof: bool) -> Json:
    """Return the field `table`. It has representatives if `has_proof`, or if the checker can enumerate the group."""
    if len(table) > checker.MAX_CLASSES:
        raise LimitError(f"Certificates are limited to {checker.MAX_CLASSES:,} classes; got {len(table):,}.")
    # Indexing the values in order of first occurrence makes the bytes independent of the table algorithm.
    pool_indices, first_positions, index = np.unique(table.index, return_index=True, return_inverse=True)
    by_occurrence = np.argsort(first_positions)
    has_representatives = has_proof or table.group.order <= checker.MAX_ELEMENTS
    return {
        "sizes": list(table.classes.sizes),
        "representatives": table.group.representatives.tolist() if has_representatives else None,
        "pool": [str(table.pool[pool_index]) for pool_index in pool_indices[by_occurrence]],
        "index": np.argsort(by_occurrence)[index].reshape(table.index.shape).tolist(),
    }


def should_include_proof(group: Group) -> bool:
    """Return whether `group` is within the limits of virtual characters, and slow or too large to enumerate."""
    factors = _list_factors(group)
    # The checker indexes elements in lexicographic order, which is not the order of Aff(p).
    if not all(isinstance(factor, AbelianGroup | PermutationGroup) for factor in factors):
        return False
    permutation_factors = [factor for factor in factors if isinstance(factor, PermutationGroup)]
    degree = sum(factor.degree for factor in permutation_factors)
    degree += sum(sum(factor.moduli) for factor in factors if isinstance(factor, AbelianGroup))
    if group.order > MAX_LARGE_ORDER or degree > MAX_LARGE_DEGREE or group.class_count > MAX_LARGE_CLASSES:
        return False
    width = max((factor.degree + len(factor.permutation_generators) for factor in permutation_factors), default=0)
    if group.order > checker.MAX_ELEMENTS or group.order * width > checker.MAX_STEPS:
        return True
    return group.order > _MIN_ORDER and group.class_count <= _MAX_CLASSES_IF_ENUMERABLE


def serialize_table_proof(table: CharacterTable) -> Json | None:
    """Return the proof of `table`, or None if it is not to be included or its search exceeds a limit."""
    if not should_include_proof(table.group):
        return _serialize_product_proof(table.group)
    try:
        return build_proof_data(table)
    except LimitError:
        return None


def _serialize_product_proof(group: Group) -> Json | None:
    """Return the proved table of each factor, if `group` is a product that the checker cannot enumerate."""
    factors = _list_factors(group)
    if (
        len(factors) == 1
        or not checker.MAX_ELEMENTS < group.order < checker.MAX_LARGE_ORDER
        or group.class_count > checker.MAX_CLASSES
    ):
        return None
    entries = []
    for factor in factors:
        # The field `group` lists each cyclic factor separately.
        for part in [AbelianGroup([n]) for n in factor.moduli] if isinstance(factor, AbelianGroup) else [factor]:
            table = character_table(part)
            proof = serialize_table_proof(table)
            if proof is None and part.order > checker.MAX_ELEMENTS:
                return None
            entries.append({"table": serialize_table(table, has_proof=proof is not None), "proof": proof})
    return {"factors": entries}


def _list_factors(group: Group) -> list[Group]:
    if isinstance(group, DirectProduct):
        return [leaf for factor in group.factors for leaf in _list_factors(factor)]
    return [group]
