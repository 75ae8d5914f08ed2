"""The stabiliser chain of a permutation group, by the deterministic Schreier–Sims algorithm.

Each base point is the minimal point that the stabiliser of the earlier ones moves. So the base depends on the group
alone, and elements compare as image lists exactly as their base images do. Schreier generators are sifted as whole
arrays, and all of them are sifted: no step is randomised. (Importing sympy takes longer than most of our tables.)
"""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

import numpy as np

from exactscat.errors import LimitError
from exactscat.groups.image_lists import (
    build_identity,
    compose_permutations,
    gather_images,
    invert_permutations,
    iterate_blocks,
    require_storable,
)
from exactscat.support.array_types import IntArray

#: Element indices are 64-bit integers, so only groups up to this order have them.
MAX_NUMBERED_ORDER = 2**63 - 1

# Past that order, construction aborts after this many gathered images, about half a second.
_WORK_LIMIT = 200_000_000
_WORK_PER_CALL = 2_000
_WORK_PER_STORED = 4
_MAX_LEVELS = 300


class ChainLevel:
    """A group of the chain, with the orbit of its base point and one element that maps it to each orbit point."""

    def __init__(self, point: int, generators: IntArray) -> None:
        self.point = point
        self.generators = generators
        self.orbit = [point]
        self.transversal = self._inverses = build_identity(generators.shape[1])[None]
        # Points outside the orbit get index 0, the identity, so sifting leaves them for the residue to show.
        self._orbit_indices = np.zeros(generators.shape[1], np.intp)

    def strip(self, elements: IntArray) -> IntArray:
        """Multiply each element by the inverse of the transversal element that agrees with it on the base point."""
        return gather_images(self._inverses, self._orbit_indices.take(elements[:, self.point, None]), elements)

    def add(self, generator: IntArray) -> Iterator[IntArray]:
        """Add a generator, and yield the Schreier generators that are new, in blocks."""
        self.generators = np.concatenate([self.generators, generator[None]])
        known_count = len(self.orbit)
        degree = len(generator)
        tree, loops = self._extend_orbit()
        if tree:
            require_storable(len(self.orbit), degree)
            self.transversal = np.concatenate([self.transversal, np.empty((len(tree), degree), generator.dtype)])
            for orbit_index, (parent, generator_index) in enumerate(tree, known_count):
                self.transversal[orbit_index] = self.generators[generator_index].take(self.transversal[parent])
            self._inverses = np.concatenate([self._inverses, invert_permutations(self.transversal[known_count:])])
            self._orbit_indices[self.orbit] = np.arange(len(self.orbit))
        orbit_indices, indices = np.array(loops).T
        for block in iterate_blocks(len(loops), degree):
            yield self.strip(
                gather_images(self.generators, indices[block, None], self.transversal[orbit_indices[block]])
            )

    def _extend_orbit(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """Follow each new pair of an index and a generator. Return those that reach a new point, and the others."""
        steps = list(enumerate(self.generators.tolist()))
        known_count = len(self.orbit)
        seen = set(self.orbit)
        tree = []
        loops = []
        for orbit_index, point in enumerate(self.orbit):
            for generator_index, images in steps if orbit_index >= known_count else steps[-1:]:
                if (image := images[point]) in seen:
                    loops.append((orbit_index, generator_index))
                else:
                    seen.add(image)
                    self.orbit.append(image)
                    tree.append((orbit_index, generator_index))
        return tree, loops


class StabilizerChain:
    """The chain of the group that the rows of `generators` generate.

    >>> chain = StabilizerChain(np.array([[1, 2, 3, 0], [2, 1, 0, 3]]))
    >>> chain.order, chain.base.tolist(), chain.unrank(np.array([0, 1, 7])).tolist()
    (8, [0, 1], [[0, 1, 2, 3], [0, 3, 2, 1], [3, 2, 1, 0]])
    """

    def __init__(self, generators: IntArray) -> None:
        self.identity = build_identity(generators.shape[1])
        self.levels: list[ChainLevel] = []
        self._work = 0
        # Generators that fix many leading points go in first, which builds the chain from the bottom.
        first_moved = (generators != self.identity).argmax(axis=1)
        self._add_elements(generators[first_moved.argsort(kind="stable")].astype(self.identity.dtype), 0)
        self.base = np.array([level.point for level in self.levels], np.intp)

    @property
    def order(self) -> int:
        return prod(len(level.orbit) for level in self.levels)

    def _add_elements(self, elements: IntArray, depth: int) -> None:
        """Enlarge the complete chain from `depth` down until it holds the elements, and complete it again."""
        while len(elements := self._sift_elements(elements, depth)):
            generator = elements[-1]
            elements = elements[:-1]
            point = int((generator != self.identity).argmax())
            if depth == len(self.levels):
                self.levels.append(ChainLevel(point, elements[:0]))
            elif point < self.levels[depth].point:
                self.levels.insert(depth, ChainLevel(point, self.levels[depth].generators))
            for schreier_generators in self.levels[depth].add(generator):
                self._add_elements(schreier_generators, depth + 1)

    def _sift_elements(self, elements: IntArray, depth: int) -> IntArray:
        """Sift from `depth` down, and keep what does not end as the identity."""
        if not len(elements):
            return elements
        self._work += (elements.size + _WORK_PER_CALL) * (len(self.levels) - depth + 3)
        self._check_limits()
        for level in self.levels[depth:]:
            elements = level.strip(elements)
        residues: IntArray = elements[(elements != self.identity).any(axis=1)]
        return residues

    def _check_limits(self) -> None:
        degree = len(self.identity)
        stored = sum(len(level.orbit) for level in self.levels)
        exhausted = self._work + _WORK_PER_STORED * stored * degree > _WORK_LIMIT or len(self.levels) > _MAX_LEVELS
        # An unfinished chain still gives a lower bound on the order.
        if exhausted and self.order > MAX_NUMBERED_ORDER:
            raise LimitError(
                f"These permutations generate at least 2^{self.order.bit_length() - 1} elements, "
                "far too many to work with. Use a smaller group."
            )
        require_storable(stored, degree)

    def enumerate_products(self, start: int, stop: int) -> IntArray:
        """Return all products of one transversal element from each level in a range; the first varies slowest."""
        degree = len(self.identity)
        require_storable(prod(len(level.orbit) for level in self.levels[start:stop]), degree)
        table = self.identity[None]
        for level in reversed(self.levels[start:stop]):
            table = level.transversal.take(table, axis=1).reshape(-1, degree)
        return table

    def contains(self, elements: IntArray) -> bool:
        """Return whether all the given permutations lie in the group."""
        return not any(len(self._sift_elements(elements[block], 0)) for block in iterate_blocks(*elements.shape))

    def minimize_cosets(self, rows: IntArray) -> IntArray:
        """Replace each row r by the lexicographic minimum of r[h] over the elements h of the group."""
        # Each base point is the first that its level moves, so the greedy choice is the lexicographic minimum.
        for level in self.levels:
            rows = np.take_along_axis(rows, level.transversal[rows[:, level.orbit].argmin(axis=1)], axis=1)
        return rows

    def rank(self, elements: IntArray) -> IntArray:
        """Return the index of each element of the group in lexicographic order, without enumerating the group."""
        indices = np.zeros(len(elements), np.int64)
        prefixes = np.tile(self.identity, (len(elements), 1))
        for level in self.levels:
            choices = prefixes[:, level.orbit]
            images = elements[:, level.point, None]
            indices = indices * len(level.orbit) + (choices < images).sum(axis=1)
            prefixes = compose_permutations(level.transversal[(choices == images).argmax(axis=1)], prefixes)
        return indices

    def unrank(self, indices: IntArray) -> IntArray:
        """Return the elements at the given indices in lexicographic order."""
        prefixes = np.tile(self.identity, (len(indices), 1))
        rows = np.arange(len(indices))
        stabilizer_order = self.order
        for level in self.levels:
            stabilizer_order //= len(level.orbit)
            orbit_indices = prefixes[:, level.orbit].argsort(axis=1, kind="stable")[
                rows, indices // stabilizer_order % len(level.orbit)
            ]
            prefixes = compose_permutations(level.transversal[orbit_indices], prefixes)
        return prefixes
