"""The limits on named groups. A constructor checks them before it builds anything, and its error states the order."""

from math import log10

from exactscat.errors import LimitError
from exactscat.groups.base import MAX_ELEMENTS

MAX_POINTS = 100_000
#: The largest n of Sₙ and Aₙ.
MAX_DEGREE = 30
MAX_FORMULA_CLASSES = 6_000
#: The limits of the method that does not enumerate the group.
MAX_LARGE_ORDER = 10**14
MAX_LARGE_DEGREE = 4_100
MAX_LARGE_CLASSES = 250

# An order with more digits than this is estimated from logarithms, as computing it would take unbounded time.
MAX_DIGITS = 1_000


def build_order_limit_error(
    name: str, order: int | float, limit: str, remedy_message: str = "Use a smaller group"
) -> LimitError:
    """Return the `LimitError` for a group, given its order as an int or the order's decimal logarithm as a float."""
    if isinstance(order, int) and order < 10**40:
        size = f"{order:,}"
    else:
        digits = log10(order) if isinstance(order, int) else order
        size = f"about 10^{digits:.0f}" if digits < 1e9 else "above 10^1000000000"
    return LimitError(f"{name} has order {size}, and {limit}. {remedy_message}.")


def check_order_digit_limit(name: str, base: int, exponent: int) -> None:
    """Raise `LimitError` for a group whose order, about base^exponent, is too long even to compute."""
    digits = log10(base) * min(exponent, 10**12)
    if digits > MAX_DIGITS:
        raise build_order_limit_error(name, digits, "that exceeds every limit")


def check_element_limit(name: str, order: int) -> None:
    """Raise `LimitError` if `order` is too large for a construction that needs an enumerable group."""
    if order > MAX_ELEMENTS:
        raise build_order_limit_error(name, order, f"this construction is limited to order {MAX_ELEMENTS:,}")


def check_large_group_limits(name: str, order: int, degree: int, remedy_message: str = "Use a smaller group") -> None:
    """Raise `LimitError` if a group on `degree` points exceeds a limit of the method that does not enumerate it."""
    if order > MAX_LARGE_ORDER:
        raise build_order_limit_error(
            name, order, "a group with no formula for its table is limited to order 10^14", remedy_message
        )
    check_large_degree_limit(name, order, degree)


def check_large_degree_limit(name: str, order: int, degree: int) -> None:
    """Raise `LimitError` if `degree` is too large for a group that is not enumerated, with or without a formula."""
    if degree > MAX_LARGE_DEGREE:
        limit = (
            f"above order {MAX_ELEMENTS:,} a group is limited to {MAX_LARGE_DEGREE:,} points, and it needs {degree:,}"
        )
        raise build_order_limit_error(name, order, limit, "Specify it on fewer points, or use a smaller group")


def check_permutation_limits(name: str, order: int, degree: int) -> None:
    """Raise `LimitError` if no method gives the table of a group with no formula that acts on `degree` points."""
    if order > MAX_ELEMENTS:
        check_large_group_limits(name, order, degree)
    check_point_limit(name, order, degree)


def check_point_limit(name: str, order: int, points: int) -> None:
    if points > MAX_POINTS:
        raise build_order_limit_error(name, order, f"it would act on more than the limit of {MAX_POINTS:,} points")


def check_class_limit(name: str, order: int, class_count: int, max_classes: int = MAX_FORMULA_CLASSES) -> None:
    """Raise `LimitError` if `class_count` exceeds `max_classes`."""
    if class_count > max_classes:
        raise build_order_limit_error(name, order, f"more classes than the limit of {max_classes:,} for a table")
