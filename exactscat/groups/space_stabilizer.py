"""The stabiliser and the cosets of a homogeneous space, as element indices, without enumerating the group."""

from typing import NamedTuple

import numpy as np

from exactscat.groups.image_lists import compose_permutations, invert_permutations
from exactscat.groups.spaces import HomogeneousSpace
from exactscat.groups.stabilizer_chain import StabilizerChain
from exactscat.support.array_types import IntArray


class SpaceCosets(NamedTuple):
    """Elements, by their index in the lexicographic order of the group's image lists."""

    #: Generators of the stabiliser H of point 0.
    stabilizer_generators: list[int]
    #: For each point, the minimal element that sends point 0 to it.
    minimal_elements: IntArray


def compute_space_cosets(space: HomogeneousSpace) -> SpaceCosets:
    """Return the stabiliser by Schreier's lemma, and the minimal element of each of its cosets.

    Parameters
    ----------
    space : HomogeneousSpace
        A space whose group has order below 2^63.

    Examples
    --------
    >>> compute_space_cosets(xs.build_homogeneous_space(xs.group("S3"), "points")).minimal_elements.tolist()
    [0, 2, 4]
    """
    generators = space.group.get_images(space.group.generators)
    actions = space.compute_action(space.group.generators)
    chain = StabilizerChain(generators)
    transversal = np.tile(chain.identity, (len(space), 1))
    reached_points = [0]
    reached_mask = space.elements() == 0
    for point in reached_points:
        for generator, image in zip(generators, actions[:, point], strict=True):
            if not reached_mask[image]:
                reached_mask[image] = True
                reached_points.append(image)
                transversal[image] = generator[transversal[point]]
    inverses = invert_permutations(transversal)
    schreier_generators = [
        compose_permutations(generator[transversal], inverses[action])
        for generator, action in zip(generators, actions, strict=True)
    ]
    stabilizer = StabilizerChain(np.concatenate([chain.identity[None], *schreier_generators]))
    stabilizer_generators = chain.rank(stabilizer.levels[0].generators).tolist() if stabilizer.levels else []
    return SpaceCosets(stabilizer_generators, chain.rank(stabilizer.minimize_cosets(transversal)))
