"""Synthetic elections: how many blocs of voters are there? The task is new, so no score is published.

Each bloc votes by a Mallows model round its own random ranking, so the label does not depend on the candidates' names.
"""

import numpy as np

from exactscat.characters.compute import character_table
from exactscat.experiments.classifiers import (
    PaperSVM,
    balanced_splits,
    check_seed,
    flatten_features,
    scale_paths,
    score_ridge,
)
from exactscat.experiments.results import ExperimentResult, Result, certify, check_recipe
from exactscat.groups.base import Group
from exactscat.groups.families.symmetric import SymmetricGroup
from exactscat.groups.spaces import build_homogeneous_space
from exactscat.kernels.named import named_kernel
from exactscat.scattering.harmonic import isotypic_energies
from exactscat.scattering.network import Scattering
from exactscat.support.array_types import Array
from exactscat.support.progress import ProgressBar

CANDIDATE_COUNT = 6
VOTER_COUNT = 300
BLOC_COUNTS = (1, 2, 3, 4)
ELECTIONS_PER_LABEL = 150
DISPERSION_RANGE = (0.3, 0.7)
REPEATS = 5


def sample_elections(group: Group, bloc_counts: Array, seed: int, voter_count: int = VOTER_COUNT) -> Array:
    """Return the votes for each ranking of the symmetric `group`, with a row for each entry of `bloc_counts`.

    The blocs have equal weight. One with the centre c and the dispersion q gives the ranking xc a probability
    proportional to q to the number of inversions of x.
    """
    generator = np.random.default_rng(seed)
    elements = group.elements()
    images = group.get_images(elements)
    inversion_counts = np.triu(images[:, :, None] > images[:, None, :]).sum(axis=(1, 2))
    probabilities = np.zeros((len(bloc_counts), group.order))
    for row, bloc_count in zip(probabilities, bloc_counts, strict=True):
        weights = generator.uniform(*DISPERSION_RANGE) ** inversion_counts
        for centre in generator.integers(group.order, size=bloc_count):
            row[group.multiply(elements, centre)] += weights
    return generator.multinomial(voter_count, probabilities / probabilities.sum(axis=1, keepdims=True))


def run(
    *,
    recipe: str = "paper",
    seed: int = 0,
    repeats: int = REPEATS,
    candidate_count: int = CANDIDATE_COUNT,
    elections_per_label: int = ELECTIONS_PER_LABEL,
) -> ExperimentResult:
    """Classify elections by their number of blocs, from raw counts, Fourier energies and scattering.

    Parameters
    ----------
    recipe : {"paper", "best"}, default="paper"
        The classifier of every row: the paper's SVM, or kernel ridge regression.
    seed : int, default=0
        The seed of the elections and of the splits.
    repeats : int, default=5
        The number of random splits.
    candidate_count : int, default=6
        The number of candidates on each ballot.
    elections_per_label : int, default=150
        The number of elections for each number of blocs.
    """
    check_recipe(recipe)
    check_seed(seed)
    labels = np.repeat(BLOC_COUNTS, elections_per_label)
    splits = balanced_splits(labels, elections_per_label // 2, repeats, seed)
    group = SymmetricGroup(candidate_count)
    table = character_table(group)
    kernel = named_kernel(table, "smooth")
    facts = certify(kernel)
    votes = sample_elections(group, labels, seed)
    space = build_homogeneous_space(group, "top-2")
    top_votes = votes @ np.equal.outer(space.element_points, space.elements())
    # Each array has the axes (election, path, output), and each path is standardised separately.
    variants = (
        ("raw counts", votes[:, None], None),
        ("sorted counts", np.sort(votes)[:, None], None),
        ("Fourier norms", np.sqrt(isotypic_energies(table, votes))[..., None], None),
        ("scattering norms", Scattering(kernel, pool="norm")(votes), facts),
        ("top-2, raw counts", top_votes[:, None], None),
        ("top-2, sorted counts", np.sort(top_votes)[:, None], None),
        ("top-2, Fourier norms", np.sqrt(isotypic_energies(table, space.lift_signal(top_votes)))[..., None], None),
        ("top-2, scattering norms", Scattering(kernel, space=space, pool="norm")(top_votes), facts),
    )
    svm = PaperSVM(standardize=True)
    results = []
    for name, features, kernel_facts in variants:
        scores = []
        for split in ProgressBar(splits, description=name):
            rows = flatten_features(scale_paths(features.astype(np.float64), split.train))
            scores.append(
                svm.score_rows(rows, labels, split)
                if recipe == "paper"
                else score_ridge({name: rows}, labels, split)[0]
            )
        results.append(Result(name, tuple(scores), None, len(splits[0].test), kernel_facts))
    notes = (
        f"{len(labels)} synthetic elections of {VOTER_COUNT} voters and {candidate_count} candidates, labelled by "
        f"their number of blocs, {BLOC_COUNTS[0]} to {BLOC_COUNTS[-1]}.",
        f"{repeats} random even split(s) from seed {seed}.",
        str(svm) if recipe == "paper" else "The classifier is kernel ridge regression, each path standardised.",
        "All rows but the raw counts are invariant under a relabelling of the candidates.",
    )
    return ExperimentResult("rankings", recipe, tuple(results), notes)
