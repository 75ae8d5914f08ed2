"""The pickled state of objects that cache their properties."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any


def drop_cached_properties(owner: type, state: Mapping[str, Any]) -> dict[str, Any]:
    """Return the attributes in `state` that are not values of a `cached_property` of the class `owner`."""
    return {name: value for name, value in state.items() if not isinstance(getattr(owner, name, None), cached_property)}
