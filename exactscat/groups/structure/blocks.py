"""The blocks on which a permutation group is a wreath product H ≀ Sₙ. See proofs/structured-groups.md."""

from collections.abc import Iterator
from itertools import islice, product
from math import factorial

import numpy as np

from exactscat.groups.stabilizer_chain import StabilizerChain
from exactscat.groups.structure.model import restrict_permutations
from exactscat.support.array_types import IntArray
from exactscat.support.union_find import find_orbit_roots

# Several candidates arise only for two blocks and an intransitive H.
_MAX_CANDIDATE_BLOCKS = 64


def find_wreath_blocks(generators: IntArray, chain: StabilizerChain) -> tuple[IntArray, IntArray] | None:
    """Return n ≥ 2 blocks as rows, and generators of H, if the group of `chain` is H ≀ Sₙ in those coordinates.

    The rows of `generators` generate the group, which moves every point. The result's blocks depend on the group
    alone. They sort by minimal point, and each row is the minimal image of the first, which is increasing.

    >>> generators = np.array([[2, 1, 0, 3], [1, 0, 3, 2]])
    >>> find_wreath_blocks(generators, StabilizerChain(generators))[0].tolist()
    [[0, 2], [1, 3]]
    """
    for first_block in islice(_iterate_candidate_blocks(generators, chain), _MAX_CANDIDATE_BLOCKS):
        blocks = _compute_block_images(generators, first_block)
        if blocks is None:
            continue
        block_count, block_size = blocks.shape
        components = restrict_permutations(generators, blocks.ravel()).reshape(-1, block_size) % block_size
        base_generators = np.unique(components, axis=0)
        base_chain = StabilizerChain(base_generators)
        # The group lies in H ≀ Sₙ, where the components generate H, so equal orders prove equality.
        if base_chain.order**block_count * factorial(block_count) == chain.order:
            blocks = base_chain.minimize_cosets(blocks)
            return blocks[blocks.min(axis=1).argsort()], base_generators
    return None


def _iterate_candidate_blocks(generators: IntArray, chain: StabilizerChain) -> Iterator[IntArray]:
    """In H ≀ Sₙ, the part of an orbit outside the block of point 0 is a longest orbit of that point's stabiliser."""
    degree = generators.shape[1]
    orbit_roots = find_orbit_roots(degree, list(generators))
    suborbit_roots = find_orbit_roots(degree, [images for level in chain.levels[1:2] for images in level.generators])
    lengths = np.bincount(suborbit_roots, minlength=degree)
    lengths[0] = 0
    longest_suborbits = []
    for root in np.unique(orbit_roots):
        orbit = np.flatnonzero(orbit_roots == root)
        longest_suborbits.append(orbit[2 * lengths[orbit] >= len(orbit)].tolist())
    for selected_roots in product(*longest_suborbits):
        yield np.flatnonzero(~np.isin(suborbit_roots, selected_roots))


def _compute_block_images(generators: IntArray, first_block: IntArray) -> IntArray | None:
    """Return the image of `first_block` under one element for each image set, if those sets partition the points."""
    block_indices = np.full(generators.shape[1], -1)
    block_indices[first_block] = 0
    blocks = [first_block]
    for block in blocks:
        for image in generators[:, block]:
            indices = block_indices[image]
            if (indices != indices[0]).any():
                return None
            if indices[0] < 0:
                block_indices[image] = len(blocks)
                blocks.append(image)
    return np.array(blocks) if block_indices.min() == 0 else None
