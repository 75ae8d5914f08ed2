"""Wrapped paragraphs and the group header for the terminal."""

import textwrap
from collections.abc import Iterator

from exactscat.claims.formatting import format_count
from exactscat.groups.base import Group
from exactscat.support.escaping import escape_terminal

WIDTH = 110


def wrap_paragraph(text: str, prefix: str) -> str:
    """Escape `text` and wrap it to `WIDTH`, with `prefix` on the first line and a hanging indent of that length."""
    return textwrap.fill(
        escape_terminal(text),
        WIDTH,
        initial_indent=prefix,
        subsequent_indent=" " * len(prefix),
        break_long_words=False,
        break_on_hyphens=False,
    )


def describe_group_size(group: Group) -> str:
    """Return the name, order and class count of `group`."""
    classes = format_count(len(group.classes), "conjugacy class", "es")
    return f"{group.name}, of order {group.order:,}, with {classes}"


def format_group_lines(group: Group) -> Iterator[str]:
    """Yield the name, order and class count of `group`, then the notes on how its specification was parsed."""
    yield wrap_paragraph(describe_group_size(group), "Group   ")
    for note in group.notes:
        yield wrap_paragraph(note, " " * 8)
