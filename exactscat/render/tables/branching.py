"""Answers about subgroups and powers, as text and as JSON: branching, permutation characters and normal subgroups."""

import re
from collections.abc import Sequence

from exactscat.characters.branching import compute_permutation_character, decompose_powers, decompose_restrictions
from exactscat.characters.compute import character_table
from exactscat.characters.normal_subgroups import (
    count_class_elements,
    find_center,
    find_derived_subgroup,
    find_normal_subgroups,
)
from exactscat.characters.point_groups import get_display_names
from exactscat.characters.table import CharacterTable
from exactscat.groups.base import Group
from exactscat.groups.subgroups import Subgroup, generate_subgroup
from exactscat.parsing.elements import read_elements
from exactscat.parsing.normalization import normalize_text
from exactscat.render.tables.answers import Answer, format_combination


def read_subgroup(group: Group, generator_text: str) -> Subgroup:
    """Return the subgroup with these generators, which may be enclosed in `<...>` or `Group(...)`."""
    if generated := re.fullmatch(r"<(.*)>|Group\((.*)\);*", normalize_text(generator_text), re.DOTALL):
        generator_text = generated[1] or generated[2] or ""
    return generate_subgroup(group, read_elements(group, generator_text))


def answer_branching(table: CharacterTable, subgroup: Subgroup, *, induce: bool) -> Answer:
    """Restrict each character to `subgroup` or, if `induce`, induce each of the subgroup's."""
    multiplicities = decompose_restrictions(table, subgroup)
    subgroup_table = character_table(subgroup)
    subgroup_names = [f"psi{index}" for index in range(len(subgroup_table))]
    class_names, names = get_display_names(table)
    fused_names = [class_names[index] for index in subgroup.class_fusion.tolist()]
    fusion_text = ", ".join(map("{} -> {}".format, subgroup.classes.names, fused_names))
    lines = [
        f"Subgroup {subgroup.name}, of order {subgroup.order} and index {subgroup.index}",
        f"Class fusion: {fusion_text}",
        f"Its characters, on the classes of {', '.join(subgroup.representative_names)}:",
        *(f"  {name} = {', '.join(map(str, row))}" for name, row in zip(subgroup_names, subgroup_table, strict=True)),
    ]
    if induce:
        transposed = [list(column) for column in zip(*multiplicities, strict=True)]
        answer = _answer_multiplicities("Ind {}", subgroup_names, names, transposed)
    else:
        answer = _answer_multiplicities("Res {}", names, subgroup_names, multiplicities)
    subgroup_data = {
        "name": subgroup.name,
        "order": subgroup.order,
        "classes": subgroup.classes.names,
        "sizes": subgroup.classes.sizes,
        "representatives": list(subgroup.representative_names),
        "degrees": subgroup_table.degrees,
        "characters": [list(map(str, row)) for row in subgroup_table],
    }
    data = {"subgroup": subgroup_data, "fusion": subgroup.class_fusion.tolist(), **answer.data}
    return Answer([*lines, *answer.lines], data)


def answer_powers(table: CharacterTable, exponent: int, *, exterior: bool) -> Answer:
    """Decompose a symmetric or an exterior power of each character."""
    template = f"{'Alt' if exterior else 'Sym'}^{exponent} {{}}"
    multiplicities = decompose_powers(table, exponent, exterior=exterior)
    names = get_display_names(table)[1]
    return _answer_multiplicities(template, names, names, multiplicities)


def answer_permutation_character(table: CharacterTable) -> Answer:
    """Decompose the character of the group's action on its points."""
    character = compute_permutation_character(table.group)
    values = list(map(int, character))
    answer = _answer_multiplicities("{}", ["pi"], get_display_names(table)[1], [list(map(int, character.decompose()))])
    heading = f"The action on {values[0]} points has the character pi = {', '.join(map(str, values))}"
    return Answer([heading, *answer.lines], {"values": values, **answer.data})


def answer_normal_subgroups(table: CharacterTable) -> Answer:
    """List the normal subgroups, and mark the centre and the derived subgroup."""
    subgroups = find_normal_subgroups(table)
    center = find_center(table)
    derived_subgroup = find_derived_subgroup(table)
    lines = []
    class_names = get_display_names(table)[0]
    entries = []
    for classes in subgroups:
        order = count_class_elements(table, classes)
        names = [class_names[index] for index in classes]
        roles = [
            role for role, marked in (("centre", center), ("derived subgroup", derived_subgroup)) if marked == classes
        ]
        lines.append(f"order {order}: {', '.join(names)}" + (f" ({', '.join(roles)})" if roles else ""))
        entries.append({"order": order, "classes": names})
    data = {
        "normal_subgroups": entries,
        "center": entries[subgroups.index(center)],
        "derived_subgroup": entries[subgroups.index(derived_subgroup)],
    }
    return Answer(lines, data)


def _answer_multiplicities(
    template: str, source_names: Sequence[str], target_names: Sequence[str], multiplicities: list[list[int]]
) -> Answer:
    lines = [
        f"{template.format(name)} = {format_combination(target_names, row)}"
        for name, row in zip(source_names, multiplicities, strict=True)
    ]
    return Answer(lines, {"rows": source_names, "columns": target_names, "multiplicities": multiplicities})
