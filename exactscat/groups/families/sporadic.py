"""The sporadic groups within the limits, from generators that the scripts export from GAP.

Those to order 20,000,000 are in the catalogue's data file. scripts/export_sporadic_groups.g writes the others.
"""

from base64 import b64decode
from pathlib import Path

import numpy as np

from exactscat.errors import InputError
from exactscat.groups.families.catalogue import load_catalogue_entry
from exactscat.groups.limits import check_large_group_limits
from exactscat.groups.permutation import PermutationGroup
from exactscat.support.array_types import IntArray

_FILE = Path(__file__).parent / "data" / "sporadic.tsv"
_BITS_PER_IMAGE = 12

_FAMILY_MEMBERS = {
    "M": "The Mathieu groups are M9, M10, M11, M12, M21, M22, M23 and M24",
    "J": "The Janko groups are J1, J2, J3 and J4",
    "Co": "The Conway groups are Co1, Co2 and Co3",
    "Fi": "The Fischer groups are Fi22, Fi23 and Fi24",
}
#: The order and the minimal permutation degree.
_GROUPS_ABOVE_LIMITS = {
    "J3": (50_232_960, 6_156),
    "J4": (86_775_571_046_077_562_880, 173_067_389),
    "Co1": (4_157_776_806_543_360_000, 98_280),
    "Fi23": (4_089_470_473_293_004_800, 31_671),
    "Fi24": (2_510_411_418_381_323_442_585_600, 306_936),
}


def load_sporadic_group(symbol: str, index: int | None = None) -> PermutationGroup:
    """Return the group whose ATLAS name is `symbol` followed by `index`, on the minimum number of points.

    A Mathieu group has the generators of GAP's MathieuGroup.

    >>> load_sporadic_group("M", 11).order, load_sporadic_group("HS").degree
    (7920, 100)
    """
    name = f"{symbol}{index or ''}"
    if name in _GROUPS_ABOVE_LIMITS:
        check_large_group_limits(name, *_GROUPS_ABOVE_LIMITS[name])
    if entry := load_catalogue_entry(name):
        return PermutationGroup(entry[1], name=name)
    for label, *generators in (line.split("\t") for line in _FILE.read_text(encoding="utf-8").splitlines()):
        if label == name:
            return PermutationGroup([_decode_images(text) for text in generators], name=name)
    raise InputError(f"{_FAMILY_MEMBERS[symbol]}; there is no {name}.")


def _decode_images(text: str) -> IntArray:
    """Return the integers that `text` holds as two base-64 digits each."""
    bits = np.unpackbits(np.frombuffer(b64decode(text + "AA" * (len(text) % 4 // 2)), np.uint8))
    images: IntArray = bits.reshape(-1, _BITS_PER_IMAGE) @ 2 ** np.arange(_BITS_PER_IMAGE)[::-1]
    return images[: len(text) // 2]
