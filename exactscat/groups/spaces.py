"""Homogeneous spaces: finite sets on which a group acts transitively, from the right.

A class-function filter commutes with the action, so its matrix is constant on each orbital (an orbit on ordered pairs
of points). The orbitals need only the action of the generators, and the entries only that of one element from each
class, so a permutation group is never enumerated.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, permutations
from math import comb, perm
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from exactscat.errors import InputError, LimitError
from exactscat.groups.base import Group, require_group
from exactscat.groups.image_lists import iterate_blocks
from exactscat.groups.stabilizer_chain import StabilizerChain
from exactscat.groups.subgroups import Subgroup
from exactscat.support.array_types import Array, IntArray
from exactscat.support.union_find import find_orbit_roots, index_components, union_edges

#: A filter is a dense matrix on the points.
MAX_POINTS = 8_192
#: The maximum of classes × points.
MAX_CLASS_IMAGES = 2**25


class HomogeneousSpace(ABC):
    """The points on which a group acts transitively. Build one with `build_homogeneous_space`.

    The element x sends point p to p·x, and p·(xy) = (p·x)·y. A signal f on the space stands for its lift
    x ↦ f(p₀·x), where p₀ is point 0. The lift is constant on each right coset Hx of the stabiliser H of p₀.

    Parameters
    ----------
    group, name, point_count
        The attributes `group`, `name` and `order`.

    Attributes
    ----------
    group : Group
        The group that acts.
    name : str
        The name shown in output.
    order : int
        The number of points, which is also `len(space)`.
    """

    #: The number of ranked positions that determine a point, or 0 for cosets.
    tuple_length: int = 0

    def __init__(self, group: Group, name: str, point_count: int) -> None:
        if point_count > MAX_POINTS:
            raise LimitError(f"The space {name} exceeds the limit of {MAX_POINTS:,} points. Use a smaller space.")
        self.group = group
        self.name = name
        self.order = point_count

    def __len__(self) -> int:
        return self.order

    def __repr__(self) -> str:
        return f"<{self.name}, with {self.order} points>"

    def __getstate__(self) -> dict[str, Any]:
        # These attributes are large, and faster to rebuild than to pickle.
        return {name: value for name, value in vars(self).items() if name not in ("orbitals", "element_points")}

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one signal."""
        return (self.order,)

    def elements(self) -> IntArray:
        """Return all point indices."""
        return np.arange(self.order)

    @abstractmethod
    def element_name(self, element: int) -> str:
        """Return the name of the point with the index `element`.

        Parameters
        ----------
        element : int
            From 0 to `len(space) - 1`.
        """

    def element_names(self) -> list[str]:
        """Return the names of the points, in their stored order."""
        return [self.element_name(point) for point in range(self.order)]

    def parse_element(self, text: str) -> int:
        """Return the index of the point whose name is `text`.

        Parameters
        ----------
        text : str
            A name such as `3`, `{1,3}`, `3>1` or `H(1,3)`.
        """
        point = self._point_by_name.get(self._normalize_name(text))
        if point is None:
            raise InputError(f"{text[:40]!r} is not a point of {self.name}. Write it as in {self.element_name(0)!r}.")
        return point

    @abstractmethod
    def compute_action(self, elements: ArrayLike) -> IntArray:
        """Return p·x, with a row for each index x in `elements` and a column for each point p.

        Parameters
        ----------
        elements : array_like of int
            Element indices of the group.
        """

    @cached_property
    @abstractmethod
    def element_points(self) -> IntArray:
        """The point p₀·x of each element x. It enumerates the group."""

    def lift_signal(self, signals: ArrayLike) -> Array:
        """Return x ↦ f(p₀·x) on the group, for `signals` whose last axis runs over the points.

        Parameters
        ----------
        signals : array_like of shape (..., len(space))
            Signals on the space, without labels or masked entries.
        """
        if np.ma.is_masked(signals) or hasattr(signals, "axes"):
            raise InputError(f"signals must be an array in the order of the points; got a {type(signals).__name__}.")
        values = np.asarray(signals)
        if values.shape[-1:] != self.shape:
            raise InputError(f"The last axis of signals must have length {self.order}; got shape {values.shape}.")
        return values[..., self.element_points]

    @cached_property
    def generator_action(self) -> IntArray:
        """A permutation of the points for each generator of the group."""
        return self.compute_action(self.group.generators)

    @cached_property
    def class_action(self) -> IntArray:
        """The permutation of the points by one element of each conjugacy class."""
        if (image_count := self.group.class_count * self.order) > MAX_CLASS_IMAGES:
            raise LimitError(f"{self.name} has {image_count:,} classes × points; the limit is {MAX_CLASS_IMAGES:,}.")
        return self._compute_class_action()

    @cached_property
    def orbitals(self) -> IntArray:
        """The index of the orbit of each ordered pair of points. The diagonal is orbital 0."""
        # Row q holds p·t⁻¹ for each p, where t is an element with p₀·t = q.
        pulled_back = np.empty((self.order, self.order), np.int16)
        pulled_back[0] = self.elements()
        reached = [0]
        reached_mask = self.elements() == 0
        for point in reached:
            for images in self.generator_action:
                if not reached_mask[images[point]]:
                    reached_mask[images[point]] = True
                    reached.append(images[point])
                    pulled_back[images[point], images] = pulled_back[point]
        # By Schreier's lemma, these edges generate the orbits of the stabiliser.
        roots = self.elements()
        for images in self.generator_action:
            for block in iterate_blocks(self.order, self.order):
                sources = roots[pulled_back[block]]
                targets = roots[pulled_back[images[block]][:, images]]
                if (mismatch_mask := sources != targets).any():
                    roots = union_edges(roots, sources[mismatch_mask], targets[mismatch_mask])
        labels: IntArray = index_components(roots)[1].astype(np.int16)[pulled_back]
        return labels

    @cached_property
    def orbital_sizes(self) -> IntArray:
        """The number of ordered pairs in each orbital."""
        return np.bincount(self.orbitals[0]) * self.order

    @cached_property
    def class_orbital_counts(self) -> IntArray:
        """For each class C and orbital O, the number of points q with (q, q·g) in O, for any g in C.

        So |C|·count/|O| elements of C send q to p, for each (q, p) in O. Column 0 is the permutation character.
        """
        orbital_count = len(self.orbital_sizes)
        rows = self.orbitals[self.elements(), self.class_action]
        return np.array([np.bincount(row, minlength=orbital_count) for row in rows])

    def _compute_class_action(self) -> IntArray:
        return self.compute_action(self.group.representatives)

    def _normalize_name(self, text: str) -> str:
        return "".join(text.split())

    @cached_property
    def _point_by_name(self) -> dict[str, int]:
        return {self._normalize_name(name): point for point, name in enumerate(self.element_names())}


#: What a signal is defined on.
Domain: TypeAlias = Group | HomogeneousSpace


class _RowSpace(HomogeneousSpace):
    """Points are the sorted `rows` of labels, on which an image list acts entry by entry."""

    rows: IntArray

    @abstractmethod
    def _canonicalize_rows(self, rows: IntArray) -> IntArray:
        """Return the stored form of each row."""

    def locate_rows(self, rows: IntArray) -> IntArray:
        """Return the point index of each of `rows`."""
        return self._keys.searchsorted(_encode_rows(self._canonicalize_rows(rows)))

    def compute_action(self, elements: ArrayLike) -> IntArray:
        return self._apply_images(self.group.get_images(np.ravel(elements)))

    @cached_property
    def element_points(self) -> IntArray:
        elements = self.group.elements()
        blocks = iterate_blocks(len(elements), self.group.compute_generator_images().shape[1])
        return np.concatenate([self.locate_rows(self.group.get_images(elements[b])[:, self.rows[0]]) for b in blocks])

    @cached_property
    def generator_action(self) -> IntArray:
        return self._apply_images(self.group.compute_generator_images())

    def _compute_class_action(self) -> IntArray:
        return self._apply_images(self.group.compute_representative_images())

    def _apply_images(self, image_lists: IntArray) -> IntArray:
        return np.array([self.locate_rows(images[self.rows]) for images in image_lists]).reshape(-1, self.order)

    @cached_property
    def _keys(self) -> Array:
        return _encode_rows(self.rows)


class TupleSpace(_RowSpace):
    """The ordered or unordered tuples of distinct points of the group's own action, in lexicographic order."""

    def __init__(self, group: Group, kind: str, length: int, *, is_ordered: bool) -> None:
        degree = group.compute_generator_images().shape[1]
        if not 1 <= length <= degree:
            raise InputError(f"space={kind!r} needs a length from 1 to {degree}, the number of points of {group.name}.")
        super().__init__(group, f"{kind} of {group.name}", (perm if is_ordered else comb)(degree, length))
        self.tuple_length = length
        self._is_ordered = is_ordered
        self._labels: Sequence[int] = group.permutation_group.points if group.permutation_group else range(degree)
        self.rows = np.array(list((permutations if is_ordered else combinations)(range(degree), length)))
        if outside := np.flatnonzero(find_orbit_roots(self.order, list(self.generator_action))).tolist():
            raise InputError(
                f"{group.name} is not transitive on space={kind!r}: no element sends {self.element_name(0)} to "
                f"{self.element_name(outside[0])}. For one orbit, pass the subgroup that fixes one of its members."
            )

    def element_name(self, element: int) -> str:
        labels = [str(self._labels[index]) for index in self.rows[element]]
        return ">".join(labels) if self._is_ordered else "{" + ",".join(labels) + "}"

    def _canonicalize_rows(self, rows: IntArray) -> IntArray:
        return rows if self._is_ordered else np.sort(rows, axis=1)

    def _normalize_name(self, text: str) -> str:
        text = re.sub(r"^(\d+)\.0+$", r"\1", text)  # a column of labels that was stored as floats
        # A bare "1,5" may be a decimal number, so commas need brackets.
        if not re.fullmatch(r"\s*([({\[][\d\s,]+[)}\]]|[\d\s>]+)\s*", text):
            return text
        labels = re.findall(r"\d+", text)
        return ">".join(labels if self._is_ordered else sorted(labels))


class _PermutationCosetSpace(_RowSpace):
    """Right cosets in a permutation group, each stored as the image list of its minimal element."""

    def __init__(self, subgroup: Subgroup) -> None:
        group = subgroup.parent
        super().__init__(group, f"cosets of {subgroup.name}", subgroup.index)
        self._subgroup_chain = StabilizerChain(group.get_images(subgroup.parent_generators))
        generators = group.compute_generator_images()
        row_by_key: dict[bytes, IntArray] = {}
        candidates: IntArray = np.arange(generators.shape[1])[None]
        while frontier := {
            key: row
            for key, row in zip(_encode_rows(candidates).tolist(), candidates, strict=True)
            if key not in row_by_key
        }:
            row_by_key |= frontier
            products = generators[:, np.array(list(frontier.values()))]
            candidates = self._canonicalize_rows(products.reshape(-1, generators.shape[1]))
        self.rows = np.array([row_by_key[key] for key in sorted(row_by_key)])

    def element_name(self, element: int) -> str:
        return _format_coset(self.group, int(self.group.permutation_group.get_element_index(self.rows[element])))

    def _canonicalize_rows(self, rows: IntArray) -> IntArray:
        return self._subgroup_chain.minimize_cosets(rows)


class _EnumeratedCosetSpace(HomogeneousSpace):
    """Right cosets in any group, from the coset label of each element."""

    def __init__(self, subgroup: Subgroup) -> None:
        super().__init__(subgroup.parent, f"cosets of {subgroup.name}", subgroup.index)
        self._subgroup = subgroup

    def element_name(self, element: int) -> str:
        return _format_coset(self.group, int(self._subgroup.right_transversal[element]))

    def compute_action(self, elements: ArrayLike) -> IntArray:
        return self.element_points[self.group.multiply(self._subgroup.right_transversal, np.ravel(elements)[:, None])]

    @cached_property
    def element_points(self) -> IntArray:
        return self._subgroup.right_coset_labels


def build_homogeneous_space(group: Group, space: str | Subgroup | HomogeneousSpace) -> HomogeneousSpace:
    """Return a set on which `group` acts transitively, as a domain for signals.

    Parameters
    ----------
    group : Group
        The group that acts.
    space : {"points", "pairs", "top-K"}, Subgroup or HomogeneousSpace
        "points" are those that the group permutes, by increasing label. "pairs" are unordered, and "top-2", "top-3",
        ... are ordered tuples of distinct points; both are in lexicographic order. A subgroup H gives the right cosets
        Hx, in the order of their minimal elements. A space of `group` is returned unchanged.

    Returns
    -------
    HomogeneousSpace
        A space of at most 8,192 points.

    Examples
    --------
    >>> build_homogeneous_space(xs.group("S3"), "top-2").element_names()
    ['1>2', '1>3', '2>1', '2>3', '3>1', '3>2']
    >>> len(build_homogeneous_space(xs.group("S12"), "pairs"))
    66
    """
    require_group(group)
    if isinstance(space, HomogeneousSpace | Subgroup):
        owner = space.group if isinstance(space, HomogeneousSpace) else space.parent
        if owner != group:
            raise InputError(f"space must belong to {group.name}; got one that belongs to {owner.name}.")
        if isinstance(space, HomogeneousSpace):
            return space
        return _PermutationCosetSpace(space) if owner.permutation_group else _EnumeratedCosetSpace(space)
    if not isinstance(space, str) or not is_space_name(space):
        raise InputError(f"space must be 'points', 'pairs', 'top-K' or a Subgroup; got space={space!r:.60}.")
    kind = space.strip().lower()
    length = {"points": 1, "pairs": 2}.get(kind) or int(kind.removeprefix("top-"))
    return TupleSpace(group, kind, length, is_ordered=kind != "pairs")


def is_space_name(text: str) -> bool:
    return re.fullmatch(r"points|pairs|top-[0-9]{1,9}", text.strip().lower()) is not None


def _format_coset(group: Group, representative: int) -> str:
    name = group.element_name(representative)
    return f"H{name}" if name.startswith("(") else f"H({name})"


def _encode_rows(rows: IntArray) -> Array:
    """Return one sortable key for each row. Big-endian bytes compare as the rows do."""
    return np.ascontiguousarray(rows, ">u4").view(f"V{4 * rows.shape[1]}").ravel()
