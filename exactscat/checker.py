"""Replay an exactscat certificate:  python checker.py [--show-subject] [--work-limit STEPS] CERTIFICATE...

This file stands alone. It needs Python 3.11 or later and no other library, and computes with integers only. It trusts
nothing in the certificate: it rebuilds the group, proves the table again, and derives each statement that it prints.
The format is in docs/reference/certificates.md, and the lemmas named in comments are proved in proofs/.

Exit code: 0 if all was replayed, 1 if a certificate is rejected, 2 on any other error, 3 if a part was too large.
"""

from __future__ import annotations

import argparse
import hashlib
import io
import json
import re
import sys
import threading
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial, reduce
from itertools import accumulate, combinations, compress, count, pairwise
from math import gcd, isqrt, lcm, prod
from operator import add, getitem, itemgetter, mul, neg
from typing import Any, NamedTuple, NoReturn

# Limits of the format. A file past one is rejected, and the writer refuses to write it.
MAX_BYTES = 64 * 2**20
MAX_CLASSES = 4_096
MAX_FACTORS = 64
MAX_BASE_LENGTH = 64
MAX_INTEGER = 10**300
MAX_ROOT_ORDER = 2_000_000

# Parameters of the rules, which the searches that write a certificate use too.
MAX_SYMMETRIC_SIZE = 5  # of a set whose images under the symmetries are excluded with it
FORM_GUARD_BITS = 64  # that the form of the lemma semidefinite-bound keeps beyond P = QQᵀ

# Limits of the replay. A part past one is validated, and reported as not replayed.
MAX_DIGITS = 50_000
MAX_TERMS = 20_000
MAX_BITS = 20_000
MAX_ELEMENTS = 1_100_000  # of a group that is enumerated
MAX_LARGE_ORDER = 2**63  # of a group whose table has a `proof`
MAX_P_GROUP_ORDER = 2**26  # of the subgroup Q in an induce step
MAX_STEPS = 40_000_000  # stored images, group products, or terms of one product
DEFAULT_WORK_LIMIT = 10**9  # steps for one certificate; a step is about one interpreted operation on a small integer


class RejectedError(Exception):
    """The certificate is malformed, or its data do not establish a statement."""


class ReplayLimitError(Exception):
    """A part of the certificate is past the limits above, so it is neither confirmed nor rejected."""


def require_condition(condition: object, error_message: str) -> None:
    if not condition:
        raise RejectedError(error_message)


def check_limit(amount: int, limit: int, description: str) -> None:
    if amount > limit:
        raise ReplayLimitError(f"too many {description}")


class WorkBudget(threading.local):
    """The steps that remain for the current replay. It counts operations, so it is the same on every machine."""

    remaining_steps: int | None = None

    def charge(self, step_count: int) -> None:
        if self.remaining_steps is not None:
            if step_count > self.remaining_steps:
                raise ReplayLimitError("past the work limit")
            self.remaining_steps -= step_count

    @contextmanager
    def limit_steps(self, step_count: int) -> Iterator[None]:
        # A cache hit is free, so an earlier replay would change the count.
        for cached_function in (factor_prime_powers, compute_pi, compute_cosine):
            cached_function.cache_clear()
        self.remaining_steps = step_count
        try:
            yield
        finally:
            self.remaining_steps = None


WORK = WorkBudget()


def estimate_product_steps(left_bits: int, right_bits: int) -> int:
    """Return the steps for one product, quotient or gcd of integers with these bit lengths."""
    return 1 + ((left_bits + 30) * (right_bits + 30) >> 16)


def find_max_bits(values: Iterable[int]) -> int:
    return max(map(int.bit_length, values), default=0)


def compute_lcm(values: Iterable[int]) -> int:
    result = 1
    for value in sorted(set(values)):
        WORK.charge(2 * estimate_product_steps(result.bit_length(), value.bit_length()))
        result = lcm(result, value)
    return result


# ---- Cyclotomic numbers ----


@cache
def factor_prime_powers(number: int) -> list[tuple[int, int]]:
    """Return the pairs (p, p^a) of the prime factorisation of `number`."""
    WORK.charge(isqrt(number))
    prime = next((p for p in range(2, isqrt(number) + 1) if number % p == 0), number)
    power = gcd(number, prime ** number.bit_length())
    return [(prime, power), *factor_prime_powers(number // power)] if number > 1 else []


class Number:
    """Σ terms[e]·exp(2πi e/order) / denominator, in a form that is unique.

    A root is a product of roots exp(2πi c/q), one for each prime power q = p^a in the order. Those with every
    c < q - q/p are a basis of the integers of the field, and stay in the basis of every larger field.
    """

    __slots__ = ("bit_length", "denominator", "order", "terms")

    def __init__(self, order: int, terms: Iterable[tuple[int, int]], denominator: int = 1) -> None:
        check_limit(order, MAX_ROOT_ORDER, "roots of unity")
        sums: dict[int, int] = defaultdict(int)
        for exponent, coefficient in terms:
            sums[exponent % order] += coefficient
        for prime, power in factor_prime_powers(order):
            unit = pow(order // power, -1, power)
            for exponent in [e for e in sums if e * unit % power >= power - power // prime and sums[e]]:
                check_limit(len(sums) + prime, 10 * MAX_TERMS, "terms")
                WORK.charge(2 * prime)
                coefficient = sums[exponent]
                for step in range(0, order, order // prime):  # these p roots add up to zero
                    sums[(exponent + step) % order] -= coefficient
        nonzero_terms = sorted(term for term in sums.items() if term[1])
        check_limit(len(nonzero_terms), MAX_TERMS, "terms")
        self.bit_length = max(find_max_bits(sums.values()), denominator.bit_length())
        gcd_steps = estimate_product_steps(self.bit_length, denominator.bit_length())
        WORK.charge(50 + (len(sums) + 2) * (7 + gcd_steps))
        stride, common = gcd(order, *[e for e, _ in nonzero_terms]), gcd(denominator, *[c for _, c in nonzero_terms])
        self.order, self.denominator = order // stride, denominator // common
        self.terms = tuple([(e // stride, c // common) for e, c in nonzero_terms])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Number) and self.get_key() == other.get_key()

    def __hash__(self) -> int:
        return hash(self.get_key())

    def get_key(self) -> object:
        return self.order, self.denominator, self.terms

    def __add__(self, other: Number) -> Number:
        order, denominator = lcm(self.order, other.order), lcm(self.denominator, other.denominator)
        return Number(
            order, self.rescale_terms(order, denominator) + other.rescale_terms(order, denominator), denominator
        )

    def __neg__(self) -> Number:
        return Number(self.order, [(e, -c) for e, c in self.terms], self.denominator)

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __mul__(self, other: Number) -> Number:
        check_limit(len(self.terms) * len(other.terms), MAX_STEPS, "terms")
        WORK.charge(
            len(self.terms) * len(other.terms) * (2 + estimate_product_steps(self.bit_length, other.bit_length))
        )
        order = lcm(self.order, other.order)
        left, right = self.rescale_terms(order, self.denominator), other.rescale_terms(order, other.denominator)
        return Number(order, ((e + f, c * d) for e, c in left for f, d in right), self.denominator * other.denominator)

    def rescale_terms(self, order: int, denominator: int) -> list[tuple[int, int]]:
        """Return the terms over `order` and `denominator`, which are multiples of the stored ones."""
        return [(e * (order // self.order), c * (denominator // self.denominator)) for e, c in self.terms]

    def apply_galois(self, unit: int) -> Number:
        if self.order == 1:
            return self
        return Number(self.order, [(e * unit, c) for e, c in self.terms], self.denominator)

    def square_modulus(self) -> Number:
        """Return the squared modulus."""
        return self * self.apply_galois(-1)

    def bound_conjugates(self) -> int:
        """Return an integer above the modulus of every conjugate."""
        return sum(abs(c) for _, c in self.terms) // self.denominator + 1

    def bound_log2(self) -> int:
        """Return an integer n such that 2^n is above the sum of the moduli of the terms."""
        return sum(abs(c) for _, c in self.terms).bit_length() - self.denominator.bit_length() + 1

    def to_fixed_point(self, bits: int, imaginary: bool = False) -> int:
        """Return the real or the imaginary part times 2^bits, with an error below 2."""
        WORK.charge(10 + len(self.terms) * (4 + estimate_product_steps(self.bit_length, self.bit_length + bits)))
        if self.order == 1:
            return 0 if imaginary else (sum(c for _, c in self.terms) << bits) // self.denominator
        working_bits = (max(bits + self.bound_log2(), 0) + 65) // 64 * 64
        check_limit(working_bits, MAX_BITS, "bits")
        weighted_sum = sum(
            c * compute_cosine(4 * e - imaginary * self.order, 4 * self.order, working_bits) for e, c in self.terms
        )
        return (weighted_sum << bits) // (self.denominator << working_bits)

    def __lt__(self, other: Number) -> bool:
        """Compare real numbers. Equality is decided exactly, and a finite precision separates unequal numbers."""
        if self.order == other.order == 1:
            WORK.charge(10 + 2 * estimate_product_steps(self.bit_length, other.bit_length))
            return sum(c for _, c in self.terms) * other.denominator < sum(c for _, c in other.terms) * self.denominator
        bits, leading_zeros = 32, max(0, -max(x.bound_log2() for x in (self, other) if x.terms))
        while (
            self != other
            and abs(gap := other.to_fixed_point(bits + leading_zeros) - self.to_fixed_point(bits + leading_zeros)) < 4
        ):
            bits *= 2
        return self != other and gap > 0

    def __le__(self, other: Number) -> bool:
        return not other < self

    def __str__(self) -> str:
        if len(self.terms) <= 4 and max(self.bound_conjugates() * self.denominator, self.denominator) < 10**40:
            roots = [(Fraction(c, self.denominator), f"*E({self.order})^{e}" if e else "") for e, c in self.terms]
            exact = "+".join(f"{c}{root}" for c, root in roots).replace("+-", "-") or "0"
            if self.order == 1:
                return exact
        else:
            exact = "a long exact number"
        bits = 128 + (leading_zeros := max(0, -self.bound_log2()))
        try:
            while abs(approximation := self.to_fixed_point(bits)) < 2**64:
                bits += bits - leading_zeros
            WORK.charge(4 * estimate_product_steps(bits + self.bit_length, bits + self.bit_length))
        except ReplayLimitError:  # The decimal is only a display aid, so the statement stands without it.
            return exact
        return f"{exact} (about {Context(prec=15).divide(approximation, 1 << bits)})"


def make_rational(numerator: int, denominator: int = 1) -> Number:
    return Number(1, [(0, numerator)], denominator)


ZERO, ONE = make_rational(0), make_rational(1)


def sum_numbers(numbers: Iterable[Number]) -> Number:
    """Add field by field, so that conjugates cancel before their fields are joined."""
    by_field: dict[int, Number] = {}
    for number in numbers:
        by_field[number.order] = by_field[number.order] + number if number.order in by_field else number
    return reduce(add, by_field.values()) if by_field else ZERO


@cache
def compute_pi(bits: int) -> int:
    """Return π·2^bits by Machin's formula, with an error below 10·bits."""
    WORK.charge(bits * estimate_product_steps(bits, bits) // 2)
    series = (((-1) ** n * (weight << bits)) // ((2 * n + 1) * base ** (2 * n + 1))
              for weight, base in ((16, 5), (-4, 239)) for n in range(bits // 4 + 1))  # fmt: skip
    return sum(series)


@cache
def compute_cosine(numerator: int, denominator: int, bits: int) -> int:
    """Return cos(2π·numerator/denominator)·2^bits with an error below 2. The 64 guard bits absorb all rounding."""
    working_bits = bits + 64
    angle = 2 * compute_pi(working_bits) * (numerator % denominator) // denominator
    result, term, n = 0, 1 << working_bits, 0
    while term or n < 8:
        WORK.charge(4 + 3 * estimate_product_steps(term.bit_length(), working_bits))
        result += term if n % 4 == 0 else -term
        term, n = (term * angle * angle >> 2 * working_bits) // ((n + 1) * (n + 2)), n + 2
    return result >> 64


class Radical(NamedTuple):
    """coefficient·√radicand, with a radicand that is real and nonnegative."""

    coefficient: Number
    radicand: Number = ONE

    def round_to_gaussian(self, bits: int) -> Number:
        """Return a Gaussian rational within 3·2^-bits of the value."""
        working_bits = (
            bits + self.coefficient.bound_conjugates().bit_length() + self.radicand.bound_conjugates().bit_length() + 4
        )
        WORK.charge(4 * estimate_product_steps(2 * working_bits, 2 * working_bits))
        root = isqrt(max(self.radicand.to_fixed_point(2 * working_bits), 0))
        parts = [
            (part, self.coefficient.to_fixed_point(working_bits, part == 1) * root >> 2 * working_bits - bits)
            for part in (0, 1)
        ]
        return Number(4, parts, 1 << bits)


class Vector(NamedTuple):
    """A vector of numbers Σ parts[e]·exp(2πi e/order) / denominator, where each part is a list of integers."""

    order: int
    denominator: int
    parts: dict[int, list[int]]

    @staticmethod
    def from_numbers(numbers: Sequence[Number]) -> Vector:
        order, denominator = compute_lcm(x.order for x in numbers), compute_lcm(x.denominator for x in numbers)
        check_limit(order, MAX_ROOT_ORDER, "roots of unity")
        bits = denominator.bit_length()
        WORK.charge(sum((len(x.terms) + 1) * (5 + estimate_product_steps(x.bit_length + 600, bits)) for x in numbers))
        parts = {0: [0] * len(numbers)}
        for index, number in enumerate(numbers):
            for exponent, coefficient in number.rescale_terms(order, denominator):
                if exponent not in parts:
                    check_limit(len(parts) * len(numbers), MAX_STEPS, "terms")
                    WORK.charge(len(numbers))
                    parts[exponent] = [0] * len(numbers)
                parts[exponent][index] = coefficient
        return Vector(order, denominator, parts)

    def to_numbers(self) -> list[Number]:
        rows = zip(*self.parts.values(), strict=True)
        return [Number(self.order, zip(self.parts, row, strict=True), self.denominator) for row in rows]

    def find_max_bits(self) -> int:
        return max(map(find_max_bits, self.parts.values()))

    def round_moduli(self, bits: int) -> Vector:
        """Return the moduli to within 2·2^-bits, for a vector of order 4 with a denominator of at least 2^bits."""
        zeros = [0] * len(self.parts[0])
        WORK.charge(len(zeros) * (8 + 5 * estimate_product_steps(self.find_max_bits(), self.find_max_bits() + bits)))
        entries = zip(*(self.parts.get(exponent, zeros) for exponent in range(4)), strict=True)
        moduli = [(isqrt((a - c) ** 2 + (b - d) ** 2) << bits) // self.denominator for a, b, c, d in entries]
        return Vector(1, 1 << bits, {0: moduli})

    def compute_inner_product(self, other: Vector) -> Number:
        """Return the real part of the mean of self·conj(other)."""
        part_steps = 10 + len(self.parts[0]) * estimate_product_steps(self.find_max_bits(), other.find_max_bits())
        WORK.charge(len(self.parts) * len(other.parts) * part_steps)
        order = lcm(self.order, other.order)
        terms = [
            (sign * (e * order // self.order - f * order // other.order), product)
            for e, left in self.parts.items()
            for f, right in other.parts.items()
            for product in [sum(map(mul, left, right))]
            for sign in (1, -1)
        ]
        return Number(order, terms, 2 * self.denominator * other.denominator * len(self.parts[0]))


# ---- Reading ----

TERM = re.compile(r"([+-]?)(?:([0-9]+)(?:/([0-9]+))?(?:\*(?=E)|(?!E))|(?=E))(?:E\(([0-9]+)\)(?:\^([0-9]+))?)?")


def read_json(data: bytes) -> Any:
    def build_unique_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        require_condition(len(dict(pairs)) == len(pairs), "a key is repeated")
        return dict(pairs)

    def reject_float(_: str) -> None:
        raise RejectedError("floating-point numbers are not allowed")

    require_condition(len(data) <= MAX_BYTES, f"the file is larger than {MAX_BYTES:,} bytes")
    try:
        return json.loads(
            data.decode("utf-8-sig"),
            object_pairs_hook=build_unique_object,
            parse_float=reject_float,
            parse_constant=reject_float,
        )
    except (ValueError, RecursionError) as error:
        raise RejectedError("the file is not valid JSON") from error


def read_record(data: Any, names: str) -> list[Any]:
    """Return the values of an object whose fields are exactly the space-separated `names`."""
    require_condition(
        type(data) is dict and set(data) == set(names.split()), f"expected an object with exactly the fields [{names}]"
    )
    return [data[name] for name in names.split()]


def read_array(data: Any, length: int | None = None) -> list[Any]:
    require_condition(
        type(data) is list and length in (None, len(data)),
        f"expected a list of {length}" if length else "expected a list",
    )
    return list(data)


def read_integer(data: Any, low: int, high: int) -> int:
    require_condition(type(data) is int and low <= data <= high, f"expected an integer from {low} to {high}")
    return int(data)


def read_indices(data: Any, size: int) -> list[int]:
    values = [read_integer(value, 0, size - 1) for value in read_array(data)]
    require_condition(values == sorted(set(values)), "expected strictly increasing indices")
    return values


def iterate_terms(text: Any) -> Iterator[re.Match[str]]:
    """Yield the terms of a number, or reject its syntax. This takes linear time and does no arithmetic."""
    require_condition(type(text) is str and text, "expected a number, as a string")
    offset = 0
    while offset < len(text):
        match = TERM.match(text, offset)
        if not match or not (match[1] or offset == 0) or match.end() == offset:
            raise RejectedError("a number is malformed")
        if not (match[3] or "1").strip("0") or not 0 < Decimal(match[4] or 1) <= MAX_ROOT_ORDER:
            raise RejectedError("a denominator is 0, or the order of a root is out of range")
        yield match
        offset = match.end()


def read_number(text: Any) -> Number:
    """Read a sum of terms such as -3/2*E(5)^2, as GAP writes them."""
    terms = []
    for match in iterate_terms(text):
        check_limit(len(match[0]), MAX_DIGITS, "digits")
        WORK.charge(40 + 40 * (len(match[0]) ** 2 >> 16))
        numerator, term_denominator, order, exponent = [
            int(Decimal(digits)) if digits else 1 for digits in match.groups()[1:]
        ]
        terms.append((order, exponent, -numerator if match[1] == "-" else numerator, term_denominator))
    order, denominator = compute_lcm(term[0] for term in terms), compute_lcm(term[3] for term in terms)
    check_limit(order, MAX_ROOT_ORDER, "roots of unity")
    WORK.charge(len(terms) * estimate_product_steps(denominator.bit_length(), denominator.bit_length()))
    return Number(
        order, [(e * (order // n), numerator * (denominator // low)) for n, e, numerator, low in terms], denominator
    )


def read_real(text: Any) -> Number:
    value = read_number(text)
    require_condition(value == value.apply_galois(-1), "expected a real number")
    return value


def read_nonnegative(text: Any) -> Number:
    require_condition((value := read_real(text)) >= ZERO, "expected a nonnegative number")
    return value


def read_radical(data: Any) -> Radical:
    if type(data) is not list:
        return Radical(read_number(data))
    coefficient, radicand = read_array(data, 2)
    return Radical(read_number(coefficient), read_nonnegative(radicand))


# ---- Groups ----


class Group(NamedTuple):
    """A group whose elements are indices from 0, the identity."""

    order: int
    generators: list[int]
    multiply: Callable[[int, int], int]
    product_steps: int

    def list_powers(self, element: int) -> list[int]:
        powers = [0]
        while next_power := self.multiply(powers[-1], element):
            powers.append(next_power)
        WORK.charge(len(powers) * self.product_steps)
        return powers


def compute_closure(start: Any, mappings: Sequence[Callable[[Any], Any]], limit: int) -> list[Any]:
    orbit, seen = [start], {start}
    for item in orbit:
        for mapping in mappings:
            if (image := mapping(item)) not in seen:
                require_condition(len(orbit) < limit, "the order of the group exceeds the sum of the class sizes")
                seen.add(image)
                orbit.append(image)
    return orbit


def read_group(factors: Any, limit: int) -> Group:
    """Build a direct product of at most `limit` elements, numbered with the last factor fastest."""
    first = read_factor(factors[0], limit)
    if len(factors) == 1:
        return first
    rest = read_group(factors[1:], limit // first.order)
    size = rest.order

    def multiply(x: int, y: int) -> int:
        return first.multiply(x // size, y // size) * size + rest.multiply(x % size, y % size)

    generators = [g * size for g in first.generators] + rest.generators
    product_steps = first.product_steps + rest.product_steps + 3
    return Group(first.order * size, generators, multiply, product_steps)


def read_factor(data: Any, limit: int) -> Group:
    """Build a factor that has passed `validate_factor`."""
    if "cyclic" in data:
        n = read_integer(data["cyclic"], 1, limit)
        return Group(n, [1 % n], lambda x, y: (x + y) % n, 2)
    if "affine" in data:
        p: int = data["affine"]
        require_condition(p * (p - 1) <= limit, "the order of the group exceeds the sum of the class sizes")

        def compose(x: int, y: int) -> int:
            slope = x // p + 1
            return (slope * (y // p + 1) % p - 1) * p + (slope * y + x) % p

        root = next(a for a in range(1, p) if len({pow(a, n, p) for n in range(p)}) == p - 1)
        return Group(p * (p - 1), [1, (root - 1) * p], compose, 4)
    points, image_lists = data["points"], data["permutations"]
    degree = len(points)
    check_limit(limit * (degree + len(image_lists)), MAX_STEPS, "images of points")
    product_steps = 6 + degree // 3
    WORK.charge(limit * (len(image_lists) + 3) * product_steps)
    # Add two fixed points, because itemgetter returns a tuple only for two items or more.
    generators = [(*x, degree, degree + 1) for x in image_lists]
    elements = sorted(compute_closure(tuple(range(degree + 2)), [itemgetter(*x) for x in generators], limit))
    rank = {images: index for index, images in enumerate(elements)}

    def multiply(x: int, y: int) -> int:
        return rank[itemgetter(*elements[x])(elements[y])]

    return Group(len(rank), [rank[x] for x in generators], multiply, product_steps)


def describe_factor(data: Any) -> str:
    if "points" not in data:
        return f"Z{data['cyclic']}" if "cyclic" in data else f"Aff({data['affine']})"
    points, image_lists = data["points"], data["permutations"]
    text = ", ".join(str([points[i] for i in images]) for images in image_lists)
    return f"<{text}>" if len(text) <= 400 else f"<{len(image_lists)} permutations of {len(points)} points>"


def find_unit_generators(modulus: int) -> list[int]:
    """Return a generating set of the units modulo `modulus`."""
    generators, subgroup = [], {1}
    for unit in range(2, modulus):
        if unit not in subgroup and gcd(unit, modulus) == 1:
            generators.append(unit)
            coset = list(subgroup)
            while (coset := [x * unit % modulus for x in coset])[0] not in subgroup:
                subgroup.update(coset)
    return generators


# ---- The character table ----


class Table:
    """A table that has passed `validate_table`. `prove_table` must run before `group` is used."""

    def __init__(self, data: Any) -> None:
        self.sizes: list[int] = data["sizes"]
        self.representatives: list[int] = data["representatives"]
        self.rows: list[list[int]] = data["index"]
        self.class_count = len(self.sizes)
        self.order = sum(self.sizes)
        self.pool = [read_number(text) for text in data["pool"]]
        require_condition(len(set(self.pool)) == len(self.pool), "the pool repeats a value")
        require_condition(
            all(value.denominator == 1 for value in self.pool), "a character value is not an algebraic integer"
        )
        self.columns = [list(column) for column in zip(*self.rows, strict=True)]
        self.degrees = [sum(c for _, c in self.pool[row[0]].terms) for row in self.rows]
        for row, degree in zip(self.rows, self.degrees, strict=True):
            require_condition(
                self.pool[row[0]].order == 1 and 0 < degree <= isqrt(self.order), "a degree is out of range"
            )
        require_condition(all(self.pool[value] == ONE for value in self.rows[0]), "character 0 is not trivial")
        self.pool_index_by_value = {value: index for index, value in enumerate(self.pool)}
        conjugate_index = [self.pool_index_by_value.get(value.apply_galois(-1)) for value in self.pool]
        row_index_by_values: dict[object, int] = {tuple(row): r for r, row in enumerate(self.rows)}
        self.conjugates = [
            row_index_by_values.get(tuple(map(conjugate_index.__getitem__, row)), -1) for row in self.rows
        ]
        require_condition(min(self.conjugates) >= 0, "the conjugate of a row is missing")
        self.proved_group: Group | None = None
        self.group_name: str | None = None  # None until the table is proved
        self.residues: list[list[int]] = []
        self.checked_classes: set[int] = set()

    @property
    def group(self) -> Group:
        if self.proved_group is None:
            raise ReplayLimitError(f"the group was not {'enumerated' if self.group_name else 'rebuilt'}")
        return self.proved_group

    def check_counts(self) -> None:
        """Check the identities that need no group, for a table that is too large to prove."""
        require_condition(
            self.sizes[0] == 1 and not any(self.order % size for size in self.sizes), "a class size is impossible"
        )
        require_condition(
            sum(degree**2 for degree in self.degrees) == self.order, "the squared degrees do not add up to the order"
        )

    def prove_table(self, factors: Any) -> None:
        """Prove that the rows are the irreducible characters (the lemma table-replay)."""
        check_limit(self.order, MAX_ELEMENTS, "elements")
        self.proved_group = read_group(factors, self.order)
        self.find_classes()
        exponent = lcm(*map(len, self.powers))
        require_condition(
            all(exponent % value.order == 0 for value in self.pool), "a value lies outside the field of the group"
        )
        require_condition(
            all(value.bound_conjugates() <= self.order * exponent + 1 for value in self.pool), "a value is too large"
        )
        self.check_galois_action(exponent)
        # One prime serves the table and, being above 2|G|², Lovász's theorem and the tensor products too.
        prime_lower_bound = 2 * self.order**2 + max(value.bound_conjugates() for value in self.pool)
        self.modulus = p = next(
            n for n in count(prime_lower_bound * 2 // exponent * exponent + 1, exponent) if is_prime(n)
        )
        candidates = (pow(base, (p - 1) // exponent, p) for base in count(1))
        root = next(
            z for z in candidates if all(pow(z, exponent // q, p) != 1 for q, _ in factor_prime_powers(exponent))
        )
        WORK.charge(4 * self.class_count**2 + 20 * sum(len(value.terms) for value in self.pool))
        images = [sum(c * pow(root, e * exponent // x.order, p) for e, c in x.terms) % p for x in self.pool]
        self.residues = [[images[value] for value in column] for column in self.columns]
        for row in zip(*self.residues, strict=True):
            norm = sum(size * x * row[c] for size, x, c in zip(self.sizes, row, self.inverses, strict=True))
            require_condition((norm - self.order) % p == 0, "a row does not have norm 1")
        signatures: list[tuple[int, ...]] = [()] * self.class_count
        for class_index in sorted(range(self.class_count), key=self.sizes.__getitem__):
            if len(set(signatures)) < self.class_count:
                refined_signatures = [
                    (*old, new) for old, new in zip(signatures, self.compute_eigenvalues(class_index), strict=True)
                ]
                if len(set(refined_signatures)) > len(set(signatures)):
                    self.check_class_sum(class_index)
                    signatures = refined_signatures
        require_condition(len(set(signatures)) == self.class_count, "two rows are proportional")
        self.group_name = " x ".join(map(describe_factor, factors))

    def find_classes(self) -> None:
        group = self.group
        require_condition(
            group.order == self.order, f"the group has order {group.order}, but the class sizes add up to {self.order}"
        )
        WORK.charge(self.order * len(group.generators) * (2 * group.product_steps + 3))

        def make_conjugation(g: int) -> Callable[[int], int]:
            inverse = group.list_powers(g)[-1]
            return lambda x: group.multiply(group.multiply(inverse, x), g)

        mappings = [make_conjugation(g) for g in group.generators]
        self.class_of = [-1] * self.order
        self.members = []
        for index, (g, size) in enumerate(zip(self.representatives, self.sizes, strict=True)):
            self.members.append(compute_closure(g, mappings, self.order))
            require_condition(
                self.class_of[g] < 0 and len(self.members[-1]) == size,
                f"class {index} is repeated or has the wrong size",
            )
            for x in self.members[-1]:
                self.class_of[x] = index
        self.powers = [[self.class_of[x] for x in group.list_powers(g)] for g in self.representatives]
        self.inverses = [powers[-1] for powers in self.powers]

    def check_galois_action(self, exponent: int) -> None:
        """Raising roots of unity to a power t prime to the exponent takes the column of g to that of g^t."""
        for unit in find_unit_generators(exponent):
            WORK.charge(self.class_count**2 // 2)
            images = [self.pool_index_by_value.get(value.apply_galois(unit)) for value in self.pool]
            for class_index, (column, powers) in enumerate(zip(self.columns, self.powers, strict=True)):
                expected = self.columns[powers[unit % len(powers)]]
                require_condition(
                    [images[value] for value in column] == expected, f"column {class_index} breaks a power map"
                )

    def compute_eigenvalues(self, class_index: int) -> list[int]:
        WORK.charge(8 * self.class_count)
        pairs = zip(self.residues[class_index], self.degrees, strict=True)
        return [
            self.sizes[class_index] * value * pow(degree, -1, self.modulus) % self.modulus for value, degree in pairs
        ]

    def check_class_sum(self, class_index: int) -> None:
        """Check Σ_{x in C} χ(xg) = (|C|χ(C)/d)·χ(g) modulo the prime, for every row and one g in each class."""
        if class_index in self.checked_classes:
            return
        check_limit(self.class_count * self.sizes[class_index], MAX_STEPS, "group products")
        WORK.charge(self.class_count * self.sizes[class_index] * (self.group.product_steps + 2))
        WORK.charge(self.class_count**2 * (1 + min(self.class_count, self.sizes[class_index])))
        eigenvalues = self.compute_eigenvalues(class_index)
        for g, column in zip(self.representatives, self.residues, strict=True):
            sums = list(map(mul, eigenvalues, column))
            for c, multiplicity in Counter(
                self.class_of[self.group.multiply(x, g)] for x in self.members[class_index]
            ).items():
                sums = [old - multiplicity * value for old, value in zip(sums, self.residues[c], strict=True)]
            require_condition(
                not any(value % self.modulus for value in sums),
                f"the table breaks the multiplication by class {class_index}",
            )
        self.checked_classes.add(class_index)

    def multiply_table(self, lines: Sequence[Sequence[int]], numbers: Sequence[Number]) -> list[Number]:
        """Return Σ pool[line[i]]·numbers[i] for each line, where the lines are the rows or the columns."""
        vector = Vector.from_numbers(numbers)
        parts = [(e, [(i, x) for i, x in enumerate(part) if x]) for e, part in vector.parts.items()]
        bits = vector.find_max_bits()
        WORK.charge(len(lines) * sum(1 + len(entries) for _, entries in parts) * estimate_product_steps(bits, 0))
        WORK.charge(3 * len(self.pool))
        term_steps = [8 + len(x.terms) * (2 + estimate_product_steps(bits, x.bit_length)) for x in self.pool]
        results = []
        for line in lines:
            fields: dict[int, list[tuple[int, int]]] = defaultdict(list)
            for shift, entries in parts:
                weights: dict[int, int] = defaultdict(int)
                for index, entry in entries:
                    weights[line[index]] += entry
                WORK.charge(5 + sum(map(term_steps.__getitem__, weights)))
                for value, weight in weights.items():
                    n = lcm(self.pool[value].order, vector.order)
                    fields[n] += [
                        (e + shift * n // vector.order, c * weight) for e, c in self.pool[value].rescale_terms(n, 1)
                    ]
            results.append(sum_numbers(Number(n, terms, vector.denominator) for n, terms in fields.items()))
        return results

    def decompose(self, values: Sequence[Number]) -> list[Number]:
        """Return the inner product of a class function with each character."""
        weighted_values = [
            value * make_rational(size, self.order) for value, size in zip(values, self.sizes, strict=True)
        ]
        return self.multiply_table([self.rows[r] for r in self.conjugates], weighted_values)

    def synthesize_filter(self, multipliers: Sequence[Number]) -> list[Number]:
        """Return the values of Σ d_r γ(r) χ_r on the classes (13)."""
        return self.multiply_table(
            self.columns, [x * make_rational(d) for x, d in zip(multipliers, self.degrees, strict=True)]
        )

    def round_filters(self, kernel_rows: Sequence[Sequence[Number]], bits: int) -> list[Vector]:
        """Return the filter of each row of Gaussian multipliers, within 3·2^-bits (the lemma rounded-cascade)."""
        weights = [
            Vector.from_numbers([x * make_rational(d) for x, d in zip(row, self.degrees, strict=True)])
            for row in kernel_rows
        ]
        weight_bound = max(sum(sum(map(abs, part)) for part in w.parts.values()) // w.denominator for w in weights) + 1
        working_bits = bits + weight_bound.bit_length() + 2
        pool_parts = [
            [value.to_fixed_point(working_bits, imaginary) for value in self.pool] for imaginary in (False, True)
        ]
        filters = []
        for weight in weights:
            parts = [[0] * self.class_count, [0] * self.class_count]
            for exponent, part in weight.parts.items():
                row_indices = [r for r, x in enumerate(part) if x]
                WORK.charge(
                    2
                    * self.class_count
                    * len(row_indices)
                    * (1 + estimate_product_steps(working_bits, 2 * working_bits - bits))
                )
                nonzero = [part[r] for r in row_indices]
                for class_index, column in enumerate(self.columns):
                    pool_indices = [column[r] for r in row_indices]
                    re_sum, im_sum = (sum(map(mul, nonzero, map(x.__getitem__, pool_indices))) for x in pool_parts)
                    parts[0][class_index] += -im_sum if exponent else re_sum
                    parts[1][class_index] += re_sum if exponent else im_sum
            divisor = weight.denominator << working_bits - bits
            real_part, imaginary_part = ([(2 * x + divisor) // (2 * divisor) for x in part] for part in parts)
            filters.append(Vector(4, 1 << bits, {0: real_part} | ({1: imaginary_part} if any(imaginary_part) else {})))
        return filters

    def find_constituents(self, subset: set[int]) -> list[int]:
        """Return the constituents of |Σ χ_r|² over r in `subset`: modulo the prime, by the lemma table-replay."""
        if self.group_name is None or not self.residues:
            character = self.multiply_table(
                self.columns, [make_rational(int(r in subset)) for r in range(self.class_count)]
            )
            multiplicities = self.decompose(list(map(cache(Number.square_modulus), character)))
            return [r for r, multiplicity in enumerate(multiplicities) if multiplicity != ZERO]
        WORK.charge(
            2 * self.class_count**2 * estimate_product_steps(self.modulus.bit_length(), self.modulus.bit_length())
        )
        sums = [sum(map(column.__getitem__, subset)) for column in self.residues]
        weights = [
            size * x * sums[c] % self.modulus for size, x, c in zip(self.sizes, sums, self.inverses, strict=True)
        ]
        # The weights are equal on inverse classes, so a row and its conjugate give the same sum.
        return [
            r for r, row in enumerate(zip(*self.residues, strict=True)) if sum(map(mul, weights, row)) % self.modulus
        ]

    def compute_correlation(self, f: dict[int, int]) -> list[int]:
        """Return for each class the sum of f(x)f(y) over the pairs of elements with xy⁻¹ in it."""
        correlation = [sum(value**2 for value in f.values())] + [0] * (self.class_count - 1)
        for y in f if len(f) > 1 else ():
            inverse = self.group.list_powers(y)[-1]
            WORK.charge(len(f) * (self.group.product_steps + 4))
            for x in f.keys() - {y}:
                correlation[self.class_of[self.group.multiply(x, inverse)]] += f[x] * f[y]
        return correlation

    @cached_property
    def cosets(self) -> tuple[list[list[int]], dict[int, list[list[int]]]]:
        """For a cyclic subgroup H: the list xH for each x, and for one t in each coset, C⁻¹t for each class C."""
        group = self.group
        subgroup = max((h for h in map(group.list_powers, self.representatives) if len(h) <= 64), key=len)
        check_limit(self.order**2 // len(subgroup), MAX_STEPS, "group products")
        WORK.charge(self.order**2 // len(subgroup) + self.order * len(subgroup) * group.product_steps)
        WORK.charge(self.order * len(group.generators) * group.product_steps)
        cosets = [[group.multiply(x, h) for h in subgroup] for x in range(self.order)]
        # A column lists yt for every y. That of gt is a rearrangement of it, which is faster than multiplying.
        steps = {g: [group.multiply(y, g) for y in range(self.order)] for g in group.generators}
        columns, visited = [list(range(self.order))], set(subgroup)
        for column in columns:
            for g, step in steps.items():
                if column[g] not in visited:
                    visited.update(cosets[column[g]])
                    columns.append([column[y] for y in step])
        return cosets, {yt[0]: [[yt[y] for y in self.members[c]] for c in self.inverses] for yt in columns}

    def convolve(self, filters: list[list[int]], signals: list[list[int]]) -> list[list[list[int]]]:
        """Return Σ_y ψ(y) f(y⁻¹x) for each integer class function ψ and each integer signal f.

        All signals on one coset xH are packed side by side in one long integer, so one addition does the work of many.
        """
        cosets, neighbours = self.cosets
        magnitude_bounds = [
            max(abs(x) for values in image_lists for x in values) + 1 for image_lists in (filters, signals)
        ]
        width = (self.order * magnitude_bounds[0] * magnitude_bounds[1]).bit_length() // 8 + 1
        keys = list(zip(*filters, strict=True))
        # For each value of each signal: the additions, the products with filter values, and packing and unpacking.
        product_count = len(set(keys)) * len(filters)
        digit_operations = (self.order + product_count * (magnitude_bounds[0].bit_length() // 30 + 2)) * (
            width // 4 + 1
        )
        WORK.charge(self.order * len(signals) * (digit_operations // 64 + 8 * len(filters) + len(cosets[0])))
        WORK.charge(len(neighbours) * (self.order + 2 * product_count + self.class_count * (4 + len(filters) // 8)))
        check_limit(self.order * len(signals) * width * len(cosets[0]), 50 * MAX_STEPS, "signals in the cascade")
        half, slots = 1 << 8 * width - 1, len(cosets[0]) * len(signals)
        offset = int.from_bytes(half.to_bytes(width) * slots)
        cells = [b"".join([(x + half).to_bytes(width) for x in values]) for values in zip(*signals, strict=True)]
        packed = [int.from_bytes(b"".join([cells[x] for x in coset])) - offset for coset in cosets]
        results = [[[0] * self.order for _ in signals] for _ in filters]
        for t, by_class in neighbours.items():
            sums: dict[tuple[int, ...], int] = defaultdict(int)
            for key, support_indices in zip(keys, by_class, strict=True):
                sums[key] += sum(map(packed.__getitem__, support_indices))
            for j, result in enumerate(results):
                data = (offset + sum(key[j] * value for key, value in sums.items())).to_bytes(width * slots)
                for slot in range(slots):
                    h, f = divmod(slot, len(signals))
                    result[f][cosets[t][h]] = int.from_bytes(data[slot * width : (slot + 1) * width]) - half
        return results


def find_pair_orbits(table: Table) -> tuple[list[int], list[tuple[int, int]], dict[int, list[int]]]:
    """Return the inverse of each element, one pair (g, y) from each orbit under conjugation, and labels[x][y].

    Each g is a class representative, and each y is the least element of an orbit of the centraliser of g.
    """
    group, elements = table.group, range(table.order)
    check_limit(table.order**2, MAX_STEPS, "pairs of elements")
    inverses = [group.list_powers(x)[-1] for x in elements]
    WORK.charge(table.order * (table.order + 4 * (table.class_count + len(group.generators)) * group.product_steps))

    def conjugate(x: int, h: int) -> int:
        return group.multiply(group.multiply(inverses[h], x), h)

    pairs: list[tuple[int, int]] = []
    labels: dict[int, list[int]] = {}
    steps = [(h, [conjugate(y, inverses[h]) for y in elements]) for h in group.generators]
    for g, size in zip(table.representatives, table.sizes, strict=True):
        centralizer = [h for h in elements if conjugate(g, h) == g] if size > 1 else []
        row = labels[g] = [-1] * table.order
        for y in elements:
            if row[y] < 0:
                WORK.charge(10 + 2 * len(centralizer) * group.product_steps)
                for image in [conjugate(y, h) for h in centralizer] or table.members[table.class_of[y]]:
                    row[image] = len(pairs)
                pairs.append((g, y))
        queue = [g]
        for x in queue:
            for h, preimages in steps:
                if (image := conjugate(x, h)) not in labels:
                    labels[image] = list(map(labels[x].__getitem__, preimages))
                    queue.append(image)
    return inverses, pairs, labels


class ExcludedSets:
    """The sets that steps of the lemma excluded-supports have excluded so far, with the images of the small ones."""

    def __init__(self, table: Table) -> None:
        group, elements = table.group, range(table.order)
        check_limit(table.order**2, MAX_STEPS // 16, "pairs of elements")
        WORK.charge(table.order**2 * (8 + group.product_steps))
        inverses = [group.list_powers(x)[-1] for x in elements]
        self.quotients = [[group.multiply(inverse, y) for y in elements] for inverse in inverses]
        self.products = [self.quotients[inverse] for inverse in inverses]
        conjugations = {tuple(self.products[z][h] for z in self.quotients[h]) for h in elements}
        self.symmetries = conjugations | {tuple(images[x] for x in inverses) for images in conjugations}
        self.last_elements: dict[tuple[int, ...], set[int]] = defaultdict(set)
        # For an excluded set {1, x} ∪ K, x is listed under the sorted tuple K.
        self.completions: dict[tuple[int, ...], set[int]] = defaultdict(set)
        self.completion_cache: dict[tuple[int, ...], set[int]] = {}
        self.stored_count = 0

    def add_set(self, support: tuple[int, ...]) -> None:
        self.last_elements[support[:-1]].add(support[-1])
        if len(support) <= MAX_SYMMETRIC_SIZE:
            WORK.charge(len(self.symmetries) * 12 * len(support) ** 2)
            images = {frozenset(symmetry[x] for x in support) for symmetry in self.symmetries}
            translates = {tuple(sorted(self.quotients[x][y] for y in image))[1:] for image in images for x in image}
            self.stored_count += len(translates) * len(support)
            check_limit(self.stored_count + 8 * len(self.completions), MAX_STEPS, "excluded sets")
            for others in translates:
                for index, x in enumerate(others):
                    self.completions[others[:index] + others[index + 1 :]].add(x)
            self.completion_cache.clear()

    def iterate_completions(self, support: tuple[int, ...]) -> Iterator[set[int]]:
        """Yield sets of elements x for which `support` ∪ {x} contains an excluded set."""
        self.completion_cache = {key: x for key, x in self.completion_cache.items() if key == support[: len(key)]}
        for prefix in (support[:size] for size in range(1, len(support) + 1)):
            if prefix not in self.completion_cache:
                others = sorted(self.quotients[prefix[-1]][x] for x in prefix[:-1])
                WORK.charge(len(prefix) ** 3 + 4 * len(self.products))
                keys = (key for size in range(MAX_SYMMETRIC_SIZE - 1) for key in combinations(others, size))
                found = list(filter(None, map(self.completions.get, keys)))
                WORK.charge(sum(map(len, found)))
                self.completion_cache[prefix] = {self.products[prefix[-1]][x] for x in set().union(*found)}
            yield self.completion_cache[prefix]
            yield self.last_elements.get(prefix, set())


def is_prime(n: int) -> bool:
    return n > 1 and all(n % divisor for divisor in range(2, isqrt(n) + 1))


def bound_layer_error(
    step: Fraction, signal_error: Fraction, gain: int, norm: int, wavelet_count: int, path_count: int
) -> tuple[Fraction, Fraction]:
    """Return the error of a layer's energies and the next layer's ε, from δ, ε, K, N, J and n of rounded-cascade."""
    error = 4 * (gain * signal_error * (2 * norm + signal_error) + step * norm**2)
    return error, gain * signal_error + step * (wavelet_count * norm + path_count)


def apply_filters(table: Table, filters: list[Vector], signals: list[Vector]) -> list[list[Vector]]:
    """Return ψ * f for each filter and each signal, from the convolutions of their integer parts."""
    blocks = iter(table.convolve(*([part for x in side for part in x.parts.values()] for side in (filters, signals))))
    results: list[list[Vector]] = []
    for psi in filters:
        row = [Vector(lcm(psi.order, f.order), psi.denominator * f.denominator * table.order, {}) for f in signals]
        for e in psi.parts:
            block = iter(next(blocks))
            for f, result in zip(signals, row, strict=True):
                for shift in f.parts:
                    root = (e * result.order // psi.order + shift * result.order // f.order) % result.order
                    result.parts[root] = list(map(add, next(block), result.parts.get(root, [0] * table.order)))
        results.append(row)
    return results


# ---- Tables of groups that are not enumerated (proofs/large-groups.md) ----

Permutation = tuple[int, ...]


def compose_permutations(first: Sequence[int], second: Sequence[int]) -> Permutation:
    """Return the images under `second` of the two or more points in `first`."""
    WORK.charge(6 + len(first) // 5)
    images: Permutation = itemgetter(*first)(second)
    return images


def invert_permutation(element: Permutation) -> Permutation:
    WORK.charge(6 + len(element))
    inverse = list(element)
    for point in element:  # This reuses the integer objects, which saves most of the memory.
        inverse[element[point]] = point
    return tuple(inverse)


def raise_permutation(element: Permutation, exponent: int) -> Permutation:
    if exponent == 1:
        return element
    power = raise_permutation(compose_permutations(element, element), exponent // 2)
    return compose_permutations(power, element) if exponent % 2 else power


def compute_cycle_lengths(element: Permutation) -> list[int]:
    WORK.charge(4 * len(element))
    lengths = [0] * len(element)
    for start, point in enumerate(element):
        if not lengths[start]:
            cycle = [start]
            while point != start:
                cycle.append(point)
                point = element[point]
            for member in cycle:
                lengths[member] = len(cycle)
    return lengths


def require_commuting(element: Permutation, others: Iterable[Permutation]) -> None:
    require_condition(
        all(compose_permutations(element, x) == compose_permutations(x, element) for x in others),
        "an element does not commute with that of its class",
    )


def join_factors(factors: list[Any]) -> tuple[list[Permutation], Permutation]:
    """Return generators that act on the disjoint union of the factors' points, and the identity."""
    degrees = list(map(count_factor_points, factors))
    check_limit(sum(degrees) ** 2, MAX_STEPS, "points")
    identity = tuple(range(sum(degrees) + 2))  # Two fixed points, for `compose_permutations`.
    generators: list[Permutation] = []
    start = 0
    for factor, degree in zip(factors, degrees, strict=True):
        for images in factor.get("permutations", [[*range(1, degree), 0]]):
            check_limit(len(generators) * len(identity), MAX_STEPS, "images of points")
            WORK.charge(len(identity))
            generators.append((*identity[:start], *(identity[start + x] for x in images), *identity[start + degree :]))
        start += degree
    return generators, identity


class StabilizerChain:
    """The Schreier-Sims algorithm on a given base, for a group of at most `limit` elements."""

    def __init__(self, generators: list[Permutation], identity: Permutation, base: list[int], limit: int) -> None:
        self.identity, self.base, self.limit = identity, base, limit
        self.generators: list[list[Permutation]] = [[] for _ in base]
        # For each point in the orbit of a base point, an element of that level which maps it to the base point.
        self.levels = [{point: identity} for point in base]
        for generator in generators:
            self.add_generator(generator, 0)
        self.order = prod(map(len, self.levels))

    def add_generator(self, element: Permutation, depth: int) -> None:
        """Extend the level `depth` by `element`, and sift each new Schreier generator into the levels below."""
        residue = element
        for point, level in zip(self.base[depth:], self.levels[depth:], strict=True):
            if residue[point] != point and residue[point] in level:
                residue = compose_permutations(residue, level[residue[point]])
        WORK.charge(10 + 2 * len(self.base) + len(element) // 8)
        if residue == self.identity:
            return
        require_condition(depth < len(self.base), "an element other than the identity fixes the base")
        level, generators = self.levels[depth], self.generators[depth]
        generators.append(element)
        orbit, known_count = list(level), len(level)
        for index, point in enumerate(orbit):
            transversal = invert_permutation(level[point])
            for generator in generators if index >= known_count else [element]:
                product = compose_permutations(transversal, generator)
                if (image := generator[point]) in level:
                    self.add_generator(compose_permutations(product, level[image]), depth + 1)
                    continue
                level[image] = invert_permutation(product)
                orbit.append(image)
                lengths = list(map(len, self.levels))
                require_condition(
                    prod(lengths) <= self.limit, "the order of the group exceeds the sum of the class sizes"
                )
                check_limit(sum(lengths) * len(element), 2 * MAX_STEPS, "images of points")

    def build_element(self, base_images: Sequence[int]) -> Permutation:
        """Return the element with these images of the base, or reject if the group has none."""
        inverse = self.identity
        for image, level in zip(base_images, self.levels, strict=True):
            require_condition(inverse[image] in level, "an element does not lie in the group")
            inverse = compose_permutations(inverse, level[inverse[image]])
        return invert_permutation(inverse)

    def unrank_element(self, index: int) -> Permutation:
        """Return the element at `index` in the lexicographic order of the images of the base."""
        element, stabilizer_order = self.identity, self.order
        for level in self.levels:
            WORK.charge(4 * len(level))
            stabilizer_order //= len(level)
            point = sorted(level, key=element.__getitem__)[index // stabilizer_order % len(level)]
            element = compose_permutations(invert_permutation(level[point]), element)
        return element


class TreeNode:
    """The orbits of the group that `elements` generate, with the minimum and the length of each point's orbit."""

    def __init__(self, elements: list[Permutation], identity: Permutation, order: int) -> None:
        WORK.charge(50 + len(identity) * (8 + 2 * len(elements)))
        self.order = order
        self.children: dict[int, TreeNode] = {}
        elements = [element for element in dict.fromkeys(elements) if element != identity]
        self.elements = list(map(invert_permutation, elements))
        self.minima, self.lengths = [-1] * len(identity), [1] * len(identity)
        self.steps = [identity] * len(identity)  # Each moves its point towards the minimum.
        pairs = list(zip(elements, self.elements, strict=True))
        for start in identity:
            if self.minima[start] < 0:
                self.minima[start], orbit = start, [start]
                for point in orbit:
                    for element, inverse in pairs:
                        if self.minima[image := element[point]] < 0:
                            self.minima[image], self.steps[image] = start, inverse
                            orbit.append(image)
                for point in orbit:
                    self.lengths[point] = len(orbit)

    def move_to_minimum(self, element: Permutation, point: int) -> Permutation:
        """Return `element` times an element of the node, such that the product maps `point` to an orbit minimum."""
        while self.minima[image := element[point]] != image:
            element = compose_permutations(element, self.steps[image])
        return element


class StabilizerTree:
    """The tree of point stabilisers. Pseudorandom elements propose each node, and orbit lengths prove it."""

    def __init__(self, chain: StabilizerChain) -> None:
        self.chain, self.identity = chain, chain.identity
        self.sample_count = self.stored_images = 0
        self.root = self.build_node([], [], chain.order)
        self.orbitals = []
        for point, minimum in enumerate(self.root.minima):
            node = self.get_child([(self.root, minimum)]) if self.root.lengths[point] > 1 else self.root
            self.orbitals.append(compose_permutations(self.root.move_to_minimum(self.identity, point), node.minima))

    def sample_integer(self, bound: int) -> int:
        self.sample_count += 1
        return int.from_bytes(hashlib.sha256(self.sample_count.to_bytes(8)).digest()) % bound

    def build_branch(self, elements: list[Permutation], order: int) -> TreeNode | None:
        """Return the node of `elements` if the orbit lengths along one branch multiply to `order`."""
        node = TreeNode(elements, self.identity, order)
        self.stored_images += (len(node.elements) + 3) * len(self.identity) + 200
        if order > 1:
            point = node.lengths.index(length := max(node.lengths))
            if length == 1:
                return None
            child = self.build_branch([node.move_to_minimum(x, point) for x in node.elements], order // length)
            if child is None:
                return None
            node.children[point] = child
        return node

    def build_node(self, branch: list[tuple[TreeNode, int]], elements: list[Permutation], order: int) -> TreeNode:
        """Add elements that fix the points of `branch` until they generate the stabiliser, which has that `order`."""
        while (node := self.build_branch(elements, order)) is None:
            for _ in range(4):
                element = self.chain.unrank_element(self.sample_integer(self.chain.order))
                for ancestor, point in branch:
                    element = ancestor.move_to_minimum(element, point)
                elements.append(element)
        return node

    def get_child(self, branch: list[tuple[TreeNode, int]]) -> TreeNode:
        """Return the node below `branch`, which lists each node from the root with the next point that is fixed."""
        node, point = branch[-1]
        if point not in node.children:
            elements = [node.move_to_minimum(x, point) for x in node.elements]
            node.children[point] = self.build_node(branch, elements, node.order // node.lengths[point])
        return node.children[point]

    def compute_signatures(self, g: Permutation, cycle_lengths: list[int]) -> list[tuple[int, ...]]:
        WORK.charge(12 * len(g))
        orbitals = [map(getitem, self.orbitals, power) for power in accumulate([g] * 4, compose_permutations)]
        return list(zip(map(neg, cycle_lengths), *orbitals, strict=True))

    def follow_path(
        self, g: Permutation, signatures: list[tuple[int, ...]], path: list[int] | None = None
    ) -> tuple[tuple[int, ...], Fraction]:
        """Return the leaf and the weight of `path`, which must obey the path rule, or of any path if it is None."""
        if self.stored_images > MAX_STEPS:
            self.root.children.clear()
            self.stored_images = 0
        neighbors = g, invert_permutation(g), compose_permutations(g, g)
        node, t, weight = self.root, self.identity, Fraction(1)
        branch: list[tuple[TreeNode, int]] = []
        points: list[int] = []
        while node.order > 1:
            WORK.charge(100 + 16 * len(g))
            minima = compose_permutations(t, node.minima)
            colors = list(zip(signatures, minima, *(compose_permutations(x, minima) for x in neighbors), strict=True))
            cells = Counter(color for color in colors if node.lengths[color[1]] > 1)
            _, size, color = min((-len(g) if n == 1 else color[0][0], n, color) for color, n in cells.items())
            require_condition(path is None or len(points) < len(path), "a path is not complete")
            points.append(colors.index(color) if path is None else path[len(points)])
            require_condition(colors[points[-1]] == color, "a path breaks the rule")
            t, weight = node.move_to_minimum(t, points[-1]), weight * Fraction(1, size)
            branch.append((node, t[points[-1]]))
            node = self.get_child(branch)
        require_condition(path in (None, points), "a path continues past its leaf")
        return (*(t[x] for x in points), *(t[g[x]] for x in points)), weight


class LeafClasses:
    """The conjugacy classes, by the lemma class-leaves. `sizes` must add up to the order of `chain`."""

    def __init__(self, chain: StabilizerChain, entries: list[Any], sizes: list[int]) -> None:
        self.chain, self.tree = chain, StabilizerTree(chain)
        self.elements: list[Permutation] = []
        self.orders: list[int] = []
        self.class_by_leaf: dict[tuple[int, ...], int] = {}
        self.classes_by_invariant: dict[object, list[int]] = defaultdict(list)
        for class_index, (entry, size) in enumerate(zip(entries, sizes, strict=True)):
            with prefix_rejection(f"class {class_index}"):
                require_condition(self.add_class(entry) * size == chain.order, "the size is not as stated")

    def add_class(self, entry: Any) -> int:
        """Record the leaves of one class, and return the order of its centraliser."""
        class_index, g = len(self.elements), self.chain.build_element(entry["element"])
        cycle_lengths = compute_cycle_lengths(g)
        signatures = self.tree.compute_signatures(g, cycle_lengths)
        path: list[int] = []
        total_weight = Fraction(0)
        for shared_count, *points in entry["paths"]:
            require_condition(shared_count <= len(path), "a path shares more points than the previous one has")
            leaf, weight = self.tree.follow_path(g, signatures, path := path[:shared_count] + points)
            require_condition(leaf not in self.class_by_leaf, "a leaf is repeated")
            self.class_by_leaf[leaf] = class_index
            total_weight += weight
        check_limit(len(entry["centralizer"]) * len(g), MAX_STEPS, "images of points")
        generators = list(map(self.chain.build_element, entry["centralizer"]))
        require_commuting(g, generators)
        order = 1
        for point in entry["paths"][0][1:]:
            order *= (length := len(compute_closure(point, [x.__getitem__ for x in generators], len(g))))
            WORK.charge(3 * length * len(generators))
            generators = [x for x in generators if x[point] == point]
        require_condition(order * total_weight == 1, "the centraliser's generators and the leaves give unequal bounds")
        self.elements.append(g)
        self.orders.append(lcm(*set(cycle_lengths)))
        for invariant in (cycle_lengths, signatures):
            self.classes_by_invariant[frozenset(Counter(invariant).items())].append(class_index)
        return order

    def classify_element(self, g: Permutation) -> int:
        """Return the class of an element of the group, by the first invariant that only one class has."""
        cycle_lengths = compute_cycle_lengths(g)
        candidates = self.classes_by_invariant[frozenset(Counter(cycle_lengths).items())]
        if len(candidates) > 1:
            signatures = self.tree.compute_signatures(g, cycle_lengths)
            candidates = self.classes_by_invariant[frozenset(Counter(signatures).items())]
            if len(candidates) > 1:
                return self.class_by_leaf[self.tree.follow_path(g, signatures)[0]]
        return candidates[0]

    def list_power_classes(self) -> list[list[int]]:
        """Return the classes of g^0, g^1, ... for each g. Units and prime factors generate all the exponents."""

        @cache
        def classify_power(class_index: int, exponent: int) -> int:
            if exponent < 2:
                return class_index * exponent
            return self.classify_element(raise_permutation(self.elements[class_index], exponent))

        rows = []
        for class_index, order in enumerate(self.orders):
            check_limit(order * len(self.orders), MAX_STEPS, "powers")
            WORK.charge(20 * order * order.bit_length())
            factors = [*find_unit_generators(order), *(prime for prime, _ in factor_prime_powers(order))]
            row, exponents = {1 % order: class_index}, [1 % order]
            for exponent in exponents:
                for factor in factors:
                    if (product := exponent * factor % order) not in row:
                        row[product] = classify_power(row[exponent], factor % self.orders[row[exponent]])
                        exponents.append(product)
            rows.append([row[exponent] for exponent in range(order)])
        return rows


class PolycyclicGroup:
    """The products s_0^e_0 s_1^e_1 ... of `generators`, with each e_i below `prime`, at the index Σ e_i·prime^i.

    The constructor proves that they are distinct and form a group. The generators must lie in the group of `chain`.
    """

    def __init__(
        self, generators: list[Permutation], prime: int, chain: StabilizerChain, block_size: int = 2**16
    ) -> None:
        self.generators, self.prime, self.chain = generators, prime, chain
        self.order: int = prime ** len(generators)
        check_limit(self.order, MAX_P_GROUP_ORDER, "elements in a subgroup")
        WORK.charge(4 * self.order + 4 * len(generators) * prime * len(chain.identity))
        # The products of the first generators are enumerated point by point, and those of the others as permutations.
        self.inner_count = next(n for n in range(len(generators), 0, -1) if prime**n <= block_size)
        check_limit(self.order // prime**self.inner_count * len(chain.identity), MAX_STEPS, "images of points")
        self.outer_products = [chain.identity]
        for s in generators[self.inner_count :]:
            size = len(self.outer_products)
            for position in range(size * (prime - 1)):
                self.outer_products.append(compose_permutations(self.outer_products[position], s))
        self.key_tables = self.build_key_tables()
        self.index_by_key = array("i", [-1]) * self.order
        for index, key in enumerate(self.iterate_keys(self, chain.identity)):
            self.index_by_key[key % self.order] = index
        require_condition(-1 not in self.index_by_key, "the products are not distinct, or not a polycyclic sequence")
        self.relations: list[tuple[int, int, int]] = []  # The index of an element equal to s_i^n in the abelianisation.
        for depth, s in enumerate(generators):
            inverse = invert_permutation(s)
            for i, x in enumerate(generators[: depth + 1]):
                n, word = (prime, [s] * prime) if i == depth else (1, [inverse, x, s])
                index = self.locate_product(word)
                require_condition(index < prime**depth, "the generators of a subgroup are not a polycyclic sequence")
                self.relations.append((index, i, n))

    def list_inner_images(self, point: int) -> list[int]:
        WORK.charge(20 + self.prime**self.inner_count)
        images = [point]
        for s in self.generators[: self.inner_count]:
            size = len(images)
            for _ in range(self.prime - 1):
                images.extend(map(s.__getitem__, images[-size:]))
        return images

    def build_key_tables(self) -> dict[int, list[int]]:
        """Return tables for some base points. The key of an element is the sum of the entries at their images.

        The caller checks that the keys differ. Leading digits of the labels define block systems, so the orbit of a
        base point under the stabiliser of the earlier ones branches at the same digits as each of its translates.
        """
        weights = [self.prime**depth for depth in range(len(self.generators))]
        labels = [point * self.order for point in self.chain.identity]
        for s, weight in zip(self.generators, weights, strict=True):
            for _ in range(self.prime - 1):
                labels = [min(label, labels[image] + weight) for label, image in zip(labels, s, strict=True)]
        tables: dict[int, list[int]] = {}
        scale = 1
        stabilizer: Sequence[int] = range(self.order)
        for point in self.chain.base:
            if len(stabilizer) > 1 and any(s[point] != point for s in self.generators):
                size = len(inner := self.list_inner_images(point))
                images = array("i", (self.outer_products[index // size][inner[index % size]] for index in stabilizer))
                stabilizer = array("i", compress(stabilizer, map(point.__eq__, images)))
                WORK.charge(4 * len(images) + 3 * len(weights) * len(orbit := set(images)))
                differences = ([w for w in weights if labels[x] // w != labels[point] // w] for x in orbit)
                for weight in sorted({entry[-1] for entry in differences if entry}):
                    WORK.charge(6 * len(labels))
                    digits = [label // weight % self.prime * scale for label in labels]
                    tables[point] = list(map(add, tables[point], digits)) if point in tables else digits
                    scale *= self.prime
        return tables

    def iterate_keys(self, subgroup: PolycyclicGroup, u: Permutation) -> Iterator[int]:
        """Yield the key of u^-1·x·u for each x in `subgroup`."""
        WORK.charge(subgroup.order * (3 + len(self.key_tables)) // 2)
        columns = [(subgroup.list_inner_images(u.index(point)), table) for point, table in self.key_tables.items()]
        for t in subgroup.outer_products:
            suffix = compose_permutations(t, u)
            terms = (compose_permutations(inner, compose_permutations(suffix, table)) for inner, table in columns)
            yield from map(sum, zip(*terms, strict=True))

    def locate_conjugates(self, subgroup: PolycyclicGroup, u: Permutation) -> Sequence[int]:
        """Return the index of u^-1·x·u for each x in `subgroup`. Both u and `subgroup` must lie in this group."""
        return array("i", (self.index_by_key[key % self.order] for key in self.iterate_keys(subgroup, u)))

    def list_factors(self, index: int) -> list[Permutation]:
        return [s for depth, s in enumerate(self.generators) for _ in range(index // self.prime**depth % self.prime)]

    def build_element(self, index: int) -> Permutation:
        return reduce(compose_permutations, self.list_factors(index), self.chain.identity)

    def locate_product(self, word: list[Permutation]) -> int:
        """Return the index of the product of `word`, whose factors lie in G, or `order` if it is not in this group."""
        # Two more points are appended, for `compose_permutations`.
        base = (*self.chain.base, 0, 0)
        images = reduce(compose_permutations, word, base)
        key = sum(table[images[base.index(point)]] for point, table in self.key_tables.items())
        WORK.charge(4 * (len(base) + len(self.generators)))
        index = self.index_by_key[key % self.order]
        return index if reduce(compose_permutations, self.list_factors(index), base) == images else self.order

    def evaluate_character(self, modulus: int, exponents: list[int]) -> Sequence[int]:
        """Prove that `exponents` define a homomorphism, and return all its values."""
        WORK.charge(3 * self.order + 4 * len(self.relations) + modulus * len(exponents))
        values = array("i", [0])
        for exponent in exponents:
            size, sums = len(values), [(value + exponent) % modulus for value in range(modulus)]
            for _ in range(self.prime - 1):
                values.extend(map(sums.__getitem__, values[-size:]))
        is_homomorphism = all(values[index] == n * exponents[i] % modulus for index, i, n in self.relations)
        require_condition(is_homomorphism, "a linear character is not a homomorphism")
        return values

    def classify_products(self, classes: LeafClasses, z: Permutation) -> Sequence[int]:
        """Return the class of xz for each element x. z must commute with the group."""
        conjugators = [self.build_element(classes.tree.sample_integer(self.order)) for _ in range(6)]
        actions = [self.locate_conjugates(self, u) for u in conjugators]
        WORK.charge(12 * self.order)
        result = array("h", [-1]) * self.order
        for index in range(self.order):
            if result[index] < 0:
                result[index] = classes.classify_element(compose_permutations(self.build_element(index), z))
                orbit = [index]
                for member in orbit:
                    for action in actions:
                        if result[image := action[member]] < 0:
                            result[image] = result[index]
                            orbit.append(image)
        return result


def add_lattice_vector(rows: list[list[int]], vector: list[int], modulus: int) -> bool:
    """Add `vector` to a lattice that contains modulus·Z^k, and return whether it lay outside.

    `rows` is a triangular basis, with each row stored from its diagonal entry on. This is Euclid's algorithm on rows.
    """
    is_enlarged = False
    for column, row in enumerate(rows):
        vector[0] %= modulus
        while vector[0]:
            WORK.charge(10 + 3 * len(row))
            quotient = vector[0] // row[0]
            vector = [(x - quotient * y) % modulus for x, y in zip(vector, row, strict=True)]
            if vector[0]:
                rows[column], row, vector, is_enlarged = vector, vector, row, True
        vector = vector[1:]
    WORK.charge(len(rows) * (4 + len(rows) // 16))
    return is_enlarged


def find_root_of_unity(order: int, primes: list[int], lower_bound: int) -> tuple[int, int]:
    """Return q > `lower_bound` and a root modulo q of the cyclotomic polynomial of `order`, whose factors are `primes`.

    So exp(2πi/order) -> root is a ring homomorphism, whether or not q is prime.
    """
    modulus, bits = lower_bound // order * order + 1, max(lower_bound, order).bit_length()
    while True:
        modulus += order
        for base in range(2, 30):
            WORK.charge(4 * bits * (2 + len(primes)) * estimate_product_steps(bits, bits))
            root = pow(base, (modulus - 1) // order, modulus)
            if pow(root, order, modulus) != 1:
                break
            if all(gcd(pow(root, order // prime, modulus) - 1, modulus) == 1 for prime in primes):
                return modulus, root


class LargeTable(Table):
    """A table with a `proof` that has passed `validate_proof`. Its `group` is never enumerated."""

    def __init__(self, data: Any, proof: Any) -> None:
        super().__init__(data)
        self.proof = proof
        self.get_subgroup = lru_cache(32)(self.build_subgroup)
        self.classified_groups: dict[int, list[tuple[PolycyclicGroup, Sequence[int]]]] = defaultdict(list)

    def prove_table(self, factors: Any) -> None:
        """Prove that the rows are the irreducible characters (the lemmas class-leaves and virtual-characters)."""
        check_limit(self.order, MAX_LARGE_ORDER, "elements")
        self.chain = chain = StabilizerChain(*join_factors(factors), self.proof["base"], self.order)
        require_condition(
            chain.order == self.order, f"the group has order {chain.order}, but the class sizes add up to {self.order}"
        )
        for point, generators in zip(chain.base, chain.generators, strict=True):
            is_canonical = all(x[:point] == chain.identity[:point] for x in generators)
            require_condition(is_canonical, "a stabiliser moves a point below its base point")
        self.classes = LeafClasses(chain, self.proof["classes"], self.sizes)
        for class_index, index in enumerate(self.representatives):
            is_member = self.classes.classify_element(chain.unrank_element(index)) == class_index
            require_condition(is_member, f"class {class_index} does not hold its representative")
        self.powers = self.classes.list_power_classes()
        self.inverses = [powers[-1] for powers in self.powers]
        self.check_admissibility()
        operands = [list(zip(entry[::2], entry[1::2], strict=True)) for entry in self.proof["operands"]]
        self.reduce_table(operands)
        self.check_program(operands)
        self.group_name = " x ".join(map(describe_factor, factors))

    def check_admissibility(self) -> None:
        """A column lies in the field of its element's order, where it suffices to check generators of the units."""
        for class_index, (column, powers) in enumerate(zip(self.columns, self.powers, strict=True)):
            values = [self.pool[value] for value in column]
            is_valid = not any(len(powers) % value.order for value in values)
            for unit in find_unit_generators(len(powers)) if is_valid else ():
                WORK.charge(10 * self.class_count)
                images = [self.pool_index_by_value.get(value.apply_galois(unit)) for value in values]
                is_valid &= images == self.columns[powers[unit]]
            require_condition(is_valid, f"column {class_index} breaks a power map")

    def reduce_table(self, operands: list[list[tuple[int, int]]]) -> None:
        """Select a modulus above twice |G| times each inner product that is needed, and reduce the table by it."""
        self.exponent = lcm(*self.classes.orders)
        self.primes = sorted({prime for order in self.classes.orders for prime, _ in factor_prime_powers(order)})
        heights = [value.bound_conjugates() for value in self.pool]
        check_limit(find_max_bits(heights), MAX_BITS // 4, "bits")
        WORK.charge(10 * self.class_count**2 + 50 * (sum(map(len, operands)) + len(self.proof["steps"])))
        row_heights = [max(map(heights.__getitem__, row)) for row in self.rows]
        bounds = [sum(abs(x) * row_heights[r] for r, x in operand) for operand in operands]
        bits = max(find_max_bits(heights), self.order.bit_length(), 2 * find_max_bits(bounds))
        for name, *arguments in self.proof["steps"]:
            if name in ("adams", "delta"):
                require_condition(arguments[1] in self.primes, "a step names a number that is no prime factor of |G|")
            if name == "delta":
                bits = max(bits, bounds[arguments[0]].bit_length() * arguments[1])
        check_limit(bits, MAX_BITS // 4, "bits")
        lower_bound = 2 * self.order * max(heights) << bits
        self.modulus, self.root = find_root_of_unity(self.exponent, self.primes, lower_bound)
        self.product_steps = 1 + 2 * estimate_product_steps(lower_bound.bit_length(), lower_bound.bit_length())
        WORK.charge(self.product_steps * (2 * self.class_count**2 + 100 * sum(len(x.terms) for x in self.pool)))
        images = [
            sum(c * pow(self.root, e * self.exponent // x.order, self.modulus) for e, c in x.terms) for x in self.pool
        ]
        self.residues = [[images[value] for value in column] for column in self.columns]
        self.dual_rows = [
            [size * images[row[c]] for size, c in zip(self.sizes, self.inverses, strict=True)] for row in self.rows
        ]

    def list_roots(self, order: int) -> list[int]:
        """Return the residues of the powers of E(`order`), for a divisor of the exponent."""
        WORK.charge((order + 200) * 4 * self.product_steps)
        root = pow(self.root, self.exponent // order, self.modulus)
        return list(accumulate([root] * (order - 1), lambda x, y: x * y % self.modulus, initial=1))

    def compute_coordinates(self, values: Sequence[int]) -> list[int]:
        """Return the inner products of an admissible function with the rows, or reject unless they are integers."""
        WORK.charge(self.class_count * (self.class_count + 10) * self.product_steps)
        half = self.modulus // 2
        sums = [(sum(map(mul, values, row)) + half) % self.modulus - half for row in self.dual_rows]
        require_condition(not any(x % self.order for x in sums), "an inner product with a row is not an integer")
        return [x // self.order for x in sums]

    def check_program(self, operands: list[list[tuple[int, int]]]) -> None:
        indices = range(self.class_count)
        for r, row in enumerate(zip(*self.residues, strict=True)):
            is_orthonormal = self.compute_coordinates(row) == [int(s == r) for s in indices]
            require_condition(is_orthonormal, "the rows are not orthonormal")
        lattice = [[self.order] + [0] * (self.class_count - 1 - r) for r in indices]

        @cache
        def evaluate_operand(index: int) -> list[int]:
            WORK.charge(self.class_count * (len(operands[index]) + 4) * 2 * self.product_steps)
            coordinates = dict(operands[index])
            is_outside = add_lattice_vector(lattice, [coordinates.get(r, 0) for r in indices], self.order)
            require_condition(not is_outside, f"operand {index} is not known to be a virtual character")
            return [sum(x * column[r] for r, x in operands[index]) for column in self.residues]

        for step_index, step in enumerate(self.proof["steps"]):
            with prefix_rejection(f"step {step_index}"):
                values = self.evaluate_step(step[0], step[1:], evaluate_operand)
                add_lattice_vector(lattice, self.compute_coordinates([x % self.modulus for x in values]), self.order)
        require_condition(all(row[0] == 1 for row in lattice), "the program has deficient rank")

    def evaluate_step(self, name: str, arguments: list[Any], evaluate_operand: Callable[[int], list[int]]) -> list[int]:
        """Return the residues of the virtual character that one step defines."""
        WORK.charge(60 * self.class_count * self.product_steps)
        if name == "trivial":
            return [1] * self.class_count
        if name == "permutation":
            minima = self.classes.tree.root.minima
            WORK.charge(self.class_count * len(minima))
            orbit = [x for x, minimum in enumerate(minima) if minimum == minima[arguments[0]]]
            return [sum(g[x] == x for x in orbit) for g in self.classes.elements]
        if name in ("cyclic", "induce"):
            return self.induce_character(*arguments)
        f = evaluate_operand(arguments[0])
        if name == "product":
            return list(map(mul, f, evaluate_operand(arguments[1])))
        prime = arguments[1]
        adams = [f[powers[prime % len(powers)]] for powers in self.powers]
        if name == "adams":
            return adams
        inverse = pow(prime, -1, self.modulus)
        return [(pow(x, prime, self.modulus) - y) * inverse for x, y in zip(f, adams, strict=True)]

    def build_subgroup(
        self, class_index: int, prime: int, element_indices: tuple[int, ...]
    ) -> tuple[PolycyclicGroup, Sequence[int]]:
        """Return the group Q of an induce step, and the class of xz for each of its elements x."""
        z = self.classes.elements[class_index]
        generators = [self.chain.build_element(self.proof["elements"][index]) for index in element_indices]
        require_commuting(z, generators)
        subgroup = PolycyclicGroup(generators, prime, self.chain)
        for parent, classes in self.classified_groups[class_index]:
            if all(parent.locate_product([s]) < parent.order for s in generators):
                indices = parent.locate_conjugates(subgroup, self.chain.identity)
                return subgroup, array("h", map(classes.__getitem__, indices))
        self.classified_groups[class_index].append((subgroup, subgroup.classify_products(self.classes, z)))
        return self.classified_groups[class_index][-1]

    def induce_character(self, class_index: int, cyclic_exponent: int, *subgroup_data: Any) -> list[int]:
        """Induce from <z> x Q. `subgroup_data` is empty if Q is trivial, and otherwise the rest of an induce step."""
        cyclic_order = self.classes.orders[class_index]
        counts, p_order, roots = Counter([(class_index, 0)]), 1, [1]
        if subgroup_data:
            root_order, element_indices, exponents = subgroup_data
            primes = [prime for prime in self.primes if root_order % prime == 0]
            require_condition(
                len(primes) == 1 and self.exponent % root_order == 0 and cyclic_order % primes[0],
                "m is not a power of a prime that divides the exponent and is coprime to the order of z",
            )
            subgroup, classes = self.get_subgroup(class_index, primes[0], tuple(element_indices))
            counts = Counter(zip(classes, subgroup.evaluate_character(root_order, exponents), strict=True))
            p_order, roots = subgroup.order, self.list_roots(root_order)
        WORK.charge(len(counts) * cyclic_order * 8 * self.product_steps)
        sums, cyclic_roots = [0] * self.class_count, self.list_roots(cyclic_order)
        # For t = 1 modulo |Q|, the t-th power of xz is x·z^t, and such t meet each residue modulo the order of z.
        for t in range(1, p_order * cyclic_order + 1, p_order):
            root = cyclic_roots[t * cyclic_exponent % cyclic_order]
            for (c, value), multiplicity in counts.items():
                sums[self.powers[c][t % len(self.powers[c])]] += multiplicity * roots[value] * root
        inverse = pow(p_order * cyclic_order, -1, self.modulus)
        return [x * (self.order // size) * inverse for x, size in zip(sums, self.sizes, strict=True)]

    def compute_correlation(self, f: dict[int, int]) -> list[int]:
        if self.group_name is None:
            return super().compute_correlation(f)
        check_limit(len(f) * len(self.chain.identity), MAX_STEPS, "images of points")
        WORK.charge(len(f) ** 2 * (12 + len(self.chain.base)))
        elements = {self.chain.unrank_element(index): value for index, value in f.items()}
        base_images = [([x[point] for point in self.chain.base], value) for x, value in elements.items()]
        weights: dict[tuple[int, ...], int] = defaultdict(int)
        for y, weight in elements.items():
            inverse = invert_permutation(y)
            check_limit(len(weights), MAX_ELEMENTS, "group products")
            for images, value in base_images:
                weights[tuple(map(inverse.__getitem__, images))] += value * weight
        correlation = [0] * self.class_count
        for quotient, weight in weights.items():
            correlation[self.classes.classify_element(self.chain.build_element(quotient))] += weight
        return correlation


class ProductTable(Table):
    """The table of a direct product, with a table for each factor in `entries`. Its `group` is never enumerated."""

    def __init__(self, data: Any, entries: list[Any]) -> None:
        super().__init__(data)
        self.entries = entries

    def prove_table(self, factors: Any) -> None:
        """Prove the table of each factor, and compare the rows with their products (the lemma product-characters)."""
        tables = [read_table(entry["table"], entry["proof"]) for entry in self.entries]
        for table, factor in zip(tables, factors, strict=True):
            table.prove_table([factor])
        require_condition(
            (self.class_count, self.order) == (prod(x.class_count for x in tables), prod(x.order for x in tables)),
            "the classes or the order are not those of the product",
        )
        rows, sizes, stride = [tuple(self.rows[0])], [1] * self.class_count, self.order
        inverse_elements = [0] * self.class_count
        for table in tables:
            WORK.charge((20 + 4 * len(rows) * table.class_count) * self.class_count)
            stride //= table.order
            class_by_element = {element: c for c, element in enumerate(table.representatives)}
            classes = [class_by_element.get(index // stride % table.order, -1) for index in self.representatives]
            require_condition(min(classes) >= 0, "a representative is not a product of those of the factors")
            for class_index, c in enumerate(classes):
                sizes[class_index] *= table.sizes[c]
                inverse_elements[class_index] += stride * table.representatives[table.inverses[c]]
            multiply = cache(partial(self.find_product_index, table.pool))
            factor_rows = [[row[c] for c in classes] for row in table.rows]
            rows = [tuple(map(multiply, row, factor_row)) for row in rows for factor_row in factor_rows]
        require_condition(sizes == self.sizes, "a class size is not that of the product")
        require_condition(set(rows) == set(map(tuple, self.rows)), "the rows are not the products of the factors' rows")
        class_by_element = {element: c for c, element in enumerate(self.representatives)}
        self.inverses = [class_by_element[element] for element in inverse_elements]
        self.group_name = " x ".join(map(describe_factor, factors))

    def find_product_index(self, factor_pool: list[Number], index: int, factor_index: int) -> int:
        product = self.pool[index] * factor_pool[factor_index]
        require_condition(product in self.pool_index_by_value, "a product of the factors' values is missing")
        return self.pool_index_by_value[product]


def read_table(data: Any, proof: Any) -> Table:
    if proof is None:
        return Table(data)
    return ProductTable(data, proof["factors"]) if "factors" in proof else LargeTable(data, proof)


# ---- The claims ----


class Finding(NamedTuple):
    holds: bool
    text: str
    values: Sequence[tuple[str, Number]] = ()


def describe_group(table: Table) -> str:
    return f"the group {table.group_name}, of order {table.order}"


def check_table_claim(table: Table) -> Finding:
    if table.group_name is None:
        raise ReplayLimitError("the group was not rebuilt")
    return Finding(
        True, f"The {table.class_count} rows are exactly the irreducible characters of {describe_group(table)}."
    )


def check_lovasz_claim(table: Table, classes: Any, eigenvalues: Any) -> Finding:
    """The differences are integers below 2|G|² that conjugation permutes, so zero modulo the prime is zero."""
    class_indices = read_indices(classes, table.class_count)
    require_condition(0 not in class_indices, "S contains the identity")
    sizes = [make_rational(size * (c in class_indices)) for c, size in enumerate(table.sizes)]
    size, sums = sum_numbers(sizes), table.multiply_table(table.rows, sizes)
    for stated, value, degree in zip(read_array(eigenvalues, table.class_count), sums, table.degrees, strict=True):
        require_condition(
            read_real(stated) == size - value * make_rational(1, degree), "an eigenvalue is not |S| - sum chi(s)/chi(1)"
        )
    check_limit(table.group_name is None, 0, "vertices")
    require_condition({table.inverses[c] for c in class_indices} == set(class_indices), "S is not symmetric")
    # Without the elements, the identity follows from the proved table, by the lemma cayley-eigenvalues.
    for c in class_indices if table.proved_group is not None else ():
        table.check_class_sum(c)
    return Finding(
        True,
        f"On the Cayley graph of the {size} elements of the classes {format_index_set(class_indices)}, "
        "L chi = lambda chi for every character, with lambda = |S| - sum_S chi(s)/chi(1).",
    )


class ClaimRules:
    """One rule for each claim. A rule reads the evidence and returns what follows from it, or rejects.

    For a character r: w = |γ₀|², p = Σ_{j≥1} |γⱼ|², C = w + p, and u = 1 - p. E_m and O_m are the energies that the
    paths of length m carry and output.
    """

    def __init__(self, table: Table, kernel: Any) -> None:
        self.table = table
        self.rows = [[read_radical(entry) for entry in row] for row in kernel]
        self.w, *self.squares = [[x.coefficient.square_modulus() * x.radicand for x in row] for row in self.rows]
        self.p = [sum_numbers(column) for column in zip(*self.squares, strict=True)]
        self.c = list(map(add, self.w, self.p))
        self.u = [ONE - p for p in self.p]
        self.lower = min(self.c)
        self.upper = max(self.c)
        self.wmax = max(self.w)
        self.alpha = max(self.p)
        self.is_parseval = self.lower == self.upper == ONE

    def read_character(self, data: Any) -> int:
        return read_integer(data, 0, self.table.class_count - 1)

    def check_parseval(self, lower: Any, upper: Any) -> Finding:
        """The lemma frame-operator."""
        require_condition(
            (self.c[self.read_character(lower)], self.c[self.read_character(upper)]) == (self.lower, self.upper),
            "the characters do not attain the frame bounds",
        )
        return Finding(
            self.is_parseval,
            f"sum_j ||psi_j * f||^2 = ||f||^2. The best frame bounds are attained by chi{lower} and chi{upper}.",
            [("A", self.lower), ("B", self.upper)],
        )

    def check_parseval_equivalent(self, text: str, witness: Any) -> Finding:
        if witness is None:
            require_condition(self.is_parseval, "the kernel is not Parseval")
            return Finding(True, text)
        require_condition(self.c[self.read_character(witness)] != ONE, "the witness shows no defect")
        return Finding(False, f"{text} For f = chi{witness}, the sides have the ratio {self.c[witness]}.")

    def check_inversion(self, witness: Any) -> Finding:
        return self.check_parseval_equivalent("sum_j f * psi_j * psi_j^+ = f.", witness)

    def check_energy_split(self, witness: Any) -> Finding:
        return self.check_parseval_equivalent("O_m + E_(m+1) = E_m for every m.", witness)

    def gains_energy(self, r: int) -> bool:
        """The lemma energy-gain."""
        preserves_energy = self.lower >= ONE or (self.table.degrees[r] == 1 and self.c[0] >= ONE)
        return self.w[r] > ONE or (self.c[r] > ONE and self.w[0] != ZERO and preserves_energy)

    def loses_energy(self, r: int) -> bool:
        """The lemma energy-loss."""
        is_bounded = self.upper <= ONE or (self.table.degrees[r] == 1 and self.c[0] <= ONE)
        return (r == 0 and self.w[0] == ZERO) or (self.c[r] < ONE and is_bounded)

    def check_contraction(self, text: str, witness: Any) -> Finding:
        """The lemma contraction."""
        if witness is None:
            require_condition(self.upper <= ONE, "the upper frame bound is above 1")
            return Finding(True, text)
        require_condition(self.gains_energy(self.read_character(witness)), "the witness gains no energy")
        return Finding(False, f"{text} For f = chi{witness}, ||Sf - S0|| = ||Sf|| > ||f||.")

    def check_nonexpansive(self, witness: Any) -> Finding:
        return self.check_contraction("||Sf|| <= ||f||.", witness)

    def check_stability(self, witness: Any) -> Finding:
        return self.check_contraction("||Sf - Sf'|| <= ||f - f'||.", witness)

    def check_energy(self, witness: Any) -> Finding:
        """The lemma energy-preservation."""
        if witness is None:
            require_condition(
                self.is_parseval and self.w[0] != ZERO, "the kernel is not Parseval, or its low-pass has mean zero"
            )
            return Finding(True, "||Sf|| = ||f||.")
        require_condition(
            self.gains_energy(self.read_character(witness)) or self.loses_energy(witness),
            "the witness neither gains nor loses energy",
        )
        return Finding(
            False, f"||Sf|| = ||f||. For f = chi{witness}, ||Sf|| {'>' if self.gains_energy(witness) else '<'} ||f||."
        )

    def check_injectivity(self, witness: Any) -> Finding:
        """The lemma lower-lipschitz."""
        beta = self.w[self.read_character(witness)]
        require_condition(beta == min(self.w), "the witness does not attain beta")
        text = f"||Sf - Sf'||^2 >= beta ||f - f'||^2 with beta > 0. For f = -f' = chi{witness} the sides are equal."
        return Finding(beta != ZERO, text, [("beta", beta)])

    def check_decay(self, witness: Any) -> Finding:
        """The lemma layer-decay."""
        require_condition(
            self.p[self.read_character(witness)] == self.alpha < ONE, "the witness does not attain an alpha below 1"
        )
        text = "E_m <= alpha E_(m-1) and O_m <= wmax alpha^m ||f||^2, with alpha < 1."
        source = f"The wavelets pass on alpha times the energy of chi{witness}."
        return Finding(True, f"{text} {source}", [("alpha", self.alpha), ("wmax", self.wmax)])

    def check_equivariance(self) -> Finding:
        """The lemma equivariance: combinations of characters are class functions."""
        return Finding(True, "S[p] commutes with every left and right translation.")

    def check_invariance(self) -> Finding:
        """The lemma translation-defect."""
        require_condition(self.alpha < ONE, "alpha is not below 1")
        text = "Over paths of length m >= 1, sum ||S[p] L_g f - S[p]f||^2 <= 2 wmax alpha^m ||f||^2; likewise for R_g."
        return Finding(True, text, [("alpha", self.alpha), ("wmax", self.wmax)])

    def check_tensor_set_bound(self, subset: Any, support: Any) -> Number:
        """The lemma tensor-set-bound: β(S), after computing T(S) again."""
        table, character_indices = self.table, set(read_indices(subset, self.table.class_count))
        require_condition(character_indices and self.alpha <= ONE, "S is empty, or the wavelets amplify")
        constituents = table.find_constituents(character_indices)
        require_condition(
            constituents and read_indices(support, table.class_count) == constituents, "T(S) is not as stated"
        )
        return make_rational(sum(table.degrees[r] ** 2 for r in character_indices), table.order) * min(
            self.u[r] for r in constituents
        )

    def check_dual_bound(self, bound: Any, weights: Any) -> Number:
        """The lemma dual-bound: t + Σ y_C Re χ_r(C)/d_r ≤ (u(r) + u(r*))/2 for each r, with all y ≥ 0."""
        t, class_count = read_real(bound), self.table.class_count
        self.check_dual_constraints(
            t, [read_nonnegative(y) for y in read_array(weights, class_count)], range(class_count)
        )
        return t

    def check_dual_constraints(self, t: Number, weights: list[Number], characters: Iterable[int]) -> None:
        sums = self.table.multiply_table(self.table.rows, weights)
        for r in characters:
            conjugate_index, degree = self.table.conjugates[r], self.table.degrees[r]
            left = t + t + (sums[r] + sums[conjugate_index]) * make_rational(1, degree)
            require_condition(left <= self.u[r] + self.u[conjugate_index], f"the dual solution fails at character {r}")

    def compute_slack_form(self, t: Number) -> list[Number]:
        """Return the m of the lemma semidefinite-bound on each class."""
        table = self.table
        scale = make_rational(1, 2 * table.order)
        form = table.synthesize_filter([(u + self.u[r]) * scale for u, r in zip(self.u, table.conjugates, strict=True)])
        return [form[0] - t, *form[1:]]

    def check_excluded_supports(self, bound: Any, bits: Any, form: Any, steps: Any) -> Number:
        """The lemma excluded-supports, where `form` is 2^bits·a. The last step must exclude a single element."""
        table, t = self.table, read_real(bound)
        check_limit(bits, MAX_BITS // 4, "bits")
        require_condition([form[c] for c in table.inverses] == form, "a differs on inverse classes")
        for c, m in enumerate(self.compute_slack_form(t)):
            require_condition(make_rational(form[c], 1 << bits) <= m, f"a exceeds m on class {c}")
        require_condition(steps and len(steps[-1][0]) == 1, "the last step does not exclude a single element")
        excluded, form_bits = ExcludedSets(table), find_max_bits(form)
        rows = [[form[table.class_of[z]] for z in row] for row in excluded.quotients]
        for elements, vector in steps:
            support = tuple(elements)
            WORK.charge(table.order * len(support) * (3 + estimate_product_steps(form_bits, find_max_bits(vector))))
            image = [sum(map(mul, column, vector)) for column in zip(*(rows[x] for x in support), strict=True)]
            is_valid = min(vector) < 0 and sum(image[x] * v for x, v in zip(support, vector, strict=True)) <= 0
            if not is_valid and all(image[x] >= 0 for x in support):
                is_valid = not {x for x, y in enumerate(image) if y < 0}.difference(
                    *excluded.iterate_completions(support)
                )
            require_condition(is_valid and max(vector) > 0, f"the step on {format_index_set(support)} fails")
            excluded.add_set(support)
        return t

    def check_semidefinite_bound(self, bound: Any, multipliers: Any, bits: Any, root: Any) -> Number:
        """The lemma semidefinite-bound, in fixed point. P = QQᵀ is positive semidefinite for every `root`."""
        table, group, t = self.table, self.table.group, read_real(bound)
        check_limit(bits, MAX_BITS // 4, "bits")
        require_condition([multipliers[c] for c in table.inverses] == multipliers, "c differs on inverse classes")
        inverses, pairs, labels = find_pair_orbits(table)
        orbit_counts = Counter(g for g, _ in pairs)
        entries = [
            x for g, row in zip(table.representatives, root, strict=True) for x in read_array(row, orbit_counts[g])
        ]
        entry_bits = find_max_bits(entries)
        WORK.charge(len(pairs) * (table.order + 20) * (2 + estimate_product_steps(entry_bits, entry_bits)))
        rows = {g: [entries[label] for label in labels[g]] for g in table.representatives}
        p = [sum(map(mul, rows[g], map(entries.__getitem__, labels[y]))) for g, y in pairs]
        # Lower bounds on m suffice, because its coefficients are positive.
        m = [value.to_fixed_point(2 * bits + FORM_GUARD_BITS) - 2 for value in self.compute_slack_form(t)]
        WORK.charge(len(pairs) * (group.product_steps + 3 * estimate_product_steps(find_max_bits(m), 1000)))
        for x, y in pairs:
            z = group.multiply(inverses[x], y)
            left = p[labels[x][y]] + p[labels[z][inverses[x]]] + p[labels[inverses[y]][inverses[z]]]
            edges = [table.class_of[element] for element in (x, y, z)]
            total = sum(multipliers[c] for c in edges)
            right = sum(m[c] * (total - multipliers[c]) for c in edges)
            require_condition(
                2 * left << FORM_GUARD_BITS <= right, f"the semidefinite solution fails at the elements {x} and {y}"
            )
        return t

    def build_rate_finding(self, beta: Number, source: str) -> Finding:
        require_condition(beta > ZERO, "the rate is not below 1")
        text = "E_m <= alpha E_(m-1) for m >= 2, and for m = 1 if f >= 0, with alpha < 1"
        return Finding(True, f"{text}, by {source}.", [("alpha", ONE - beta)])

    def check_relaxed_decay(self, subset: Any, support: Any) -> Finding:
        return self.build_rate_finding(
            self.check_tensor_set_bound(subset, support),
            f"S = {format_index_set(subset)} with T(S) = {format_index_set(support)}",
        )

    def check_rate_proof(self, proof: Any) -> Finding:
        if type(proof) is dict and "subset" in proof:
            return self.check_relaxed_decay(*read_record(proof, "subset support"))
        if type(proof) is dict and "root" in proof:
            beta = self.check_semidefinite_bound(*read_record(proof, SEMIDEFINITE_FIELDS))
            return self.build_rate_finding(beta, "a sum of squares")
        if type(proof) is dict and "steps" in proof:
            beta = self.check_excluded_supports(*read_record(proof, EXCLUSION_FIELDS))
            return self.build_rate_finding(beta, "branch and bound")
        return self.build_rate_finding(self.check_dual_bound(*read_record(proof, "bound weights")), "a dual solution")

    def check_witness_ratio(self, witness: Any, on_classes: Any, ratio: Any) -> None:
        # Many unrelated denominators make the exact sum long, so first try to decide on 256 bits.
        shares = [u * share for u, share in zip(self.u, self.compute_energy_shares(witness, on_classes), strict=True)]
        slack = read_real(ratio).to_fixed_point(256) - sum(share.to_fixed_point(256) + 2 for share in shares)
        require_condition(slack >= 2 or sum_numbers(shares) <= read_real(ratio), "the witness does not reach its ratio")

    def check_optimal_decay(self, proof: Any, witness: Any, on_classes: Any, ratio: Any) -> Finding:
        rate_finding = self.check_rate_proof(proof)
        self.check_witness_ratio(witness, on_classes, ratio)
        alpha_witness = ONE - read_real(ratio)
        optimality_text = "So alpha is optimal." if alpha_witness == rate_finding.values[0][1] else "A gap remains."
        witness_text = "A nonnegative signal breaks every one-step rate below alpha_witness."
        text = f"{rate_finding.text} {witness_text} {optimality_text}"
        return Finding(True, text, [*rate_finding.values, ("alpha_witness", alpha_witness)])

    def compute_energy_shares(self, witness: Any, on_classes: Any) -> list[Number]:
        """The lemma witness-ratio: the share of a nonnegative signal's energy that each character holds."""
        table, pairs = self.table, [read_array(pair, 2) for pair in read_array(witness)]
        require_condition(
            pairs and type(on_classes) is bool, "the witness is empty, or on_classes is not true or false"
        )
        support_indices = read_indices([index for index, _ in pairs], table.class_count if on_classes else table.order)
        f = {
            index: read_integer(value, 1, MAX_INTEGER) for index, (_, value) in zip(support_indices, pairs, strict=True)
        }
        if on_classes and table.proved_group is not None and table.class_count == table.order:
            # Each class is one element, and the correlation below avoids squaring long numbers.
            f = {table.representatives[class_index]: value for class_index, value in f.items()}
        elif on_classes:
            norm = make_rational(table.order, sum(table.sizes[c] * value**2 for c, value in f.items()))
            return [
                x.square_modulus() * norm
                for x in table.decompose([make_rational(f.get(c, 0)) for c in range(table.class_count)])
            ]
        check_limit(len(f) ** 2, MAX_STEPS, "group products")
        correlation = table.compute_correlation(f)
        sums = table.multiply_table(
            table.rows, [make_rational(value, correlation[0] * table.order) for value in correlation]
        )
        return [value * make_rational(degree) for value, degree in zip(sums, table.degrees, strict=True)]

    def check_multilayer_decay(
        self, cells: Any, chains: Any, proof: Any, bounds: Any, rho: Any, constant: Any, witnesses: Any
    ) -> Finding:
        """The lemma multilayer-chain, with layer-decay for the one-step rate."""
        stated, rho, constant = [read_real(x) for x in bounds], read_nonnegative(rho), read_real(constant)
        require_condition(rho < ONE, "rho is not below 1")
        require_condition(self.alpha <= stated[0] <= constant, "B_1 is below max p, or above the constant")
        alpha = None if proof is None else self.check_rate_proof(proof).values[0][1]
        repeats = alpha is None or rho < alpha
        require_condition(chains or not repeats, "neither a chain nor a one-step rate proves rho")
        means = self.compute_cell_means(cells) if chains else []
        maxima = [self.check_chain(means, x, rho if repeats and x is chains[-1] else None) for x in chains]
        if repeats:
            power = constant
            for bound in [*stated[1 : len(maxima[-1])], maxima[-1][-1]]:
                require_condition(bound <= (power := power * rho), "the constant is too small")
            while len(maxima[-1]) < len(stated) - 1:
                maxima[-1].append(maxima[-1][-1] * rho)
        for index, (previous, bound) in enumerate(pairwise(stated)):
            is_proved = any(index < len(x) and x[index] <= bound for x in maxima)
            require_condition(
                is_proved or (alpha is not None and alpha * previous <= bound), f"B_{index + 2} does not follow"
            )
        lines = [f"B_{m} = {bound}" for m, bound in enumerate(stated, 1)]
        for m, witness in enumerate(witnesses, 2):
            ratio = read_nonnegative(witness["ratio"])
            layers = list(self.iterate_layer_energies([read_radical(x) for x in witness["signal"]], 0, 128, m))
            (first, first_error), (last, last_error) = layers[0], layers[-1]
            is_reached = first_error < first[0] and ratio * (first[0] + first_error) <= last[2] - last_error
            require_condition(is_reached, f"the witness of layer {m} does not reach its ratio")
            lines[m - 1] += f", and a signal reaches {ratio}"
        text = "E_m <= constant rho^(m-1) ||f||^2 for every m >= 1, with rho < 1, and E_m <= B_m ||f||^2 with:"
        return Finding(True, "\n    ".join([text, *lines]), [("rho", rho), ("constant", constant)])

    def compute_cell_means(self, cells: list[list[int]]) -> list[tuple[Vector, int]]:
        """For each r, return conj a_r(K) times the number of cells, and the first character with the same data."""
        table = self.table
        WORK.charge(len(cells) * table.class_count * (10 + len(self.squares)))
        sums = [
            table.multiply_table(
                [[row[c] for c in cell] for row in table.rows], [make_rational(1, len(cell))] * len(cell)
            )
            for cell in cells
        ]
        known: dict[object, tuple[Vector, int]] = {}
        means = []
        for r, (conjugate, degree) in enumerate(zip(table.conjugates, table.degrees, strict=True)):
            row = [column[conjugate] for column in sums]
            key = degree, *row, *(square[s] for square in self.squares for s in (r, conjugate))
            if key not in known:
                known[key] = Vector.from_numbers([x * make_rational(len(cells), degree) for x in row]), r
            means.append(known[key])
        return means

    def check_chain(self, means: list[tuple[Vector, int]], steps: Any, rate: Number | None) -> list[Number]:
        """Return max F_2, max F_3, ... If `rate` is given, the last step must repeat at it."""
        rows = {r: vector for vector, r in means}
        conjugates = {r: means[self.table.conjugates[r]][1] for r in rows}

        def check_domination(form: dict[int, Number], majorants: list[dict[int, Number]], factor: Number) -> None:
            for r in rows:
                least_majorant = min(v[r] for v in majorants) * factor
                require_condition(
                    form[r] + form[conjugates[r]] <= least_majorant + least_majorant,
                    f"a step does not dominate its form at character {r}",
                )

        def evaluate_form(t: Number, coefficients: list[Number]) -> dict[int, Number]:
            vector = Vector.from_numbers(coefficients)
            return {r: t - vector.compute_inner_product(row) for r, row in rows.items()}

        form, maxima = {r: self.p[r] for r in rows}, []
        for step in steps:
            require_condition(len(step) == len(self.squares), "a step needs one object for each wavelet")
            majorants, terms = [], []
            for part, square in zip(step, self.squares, strict=True):
                t, weights = read_real(part["bound"]), [read_nonnegative(x) for x in part["weights"]]
                phases = [read_number(x) for x in part["phases"]]
                require_condition(all(x.square_modulus() <= ONE for x in phases), "a phase has a modulus above 1")
                majorants.append(evaluate_form(t, weights))
                terms.append({r: square[r] * q for r, q in evaluate_form(t, list(map(mul, weights, phases))).items()})
            check_domination(form, majorants, ONE)
            form = {r: sum_numbers(term[r] for term in terms) for r in rows}
            maxima.append(max(form.values()))
        if rate is not None:
            check_domination(form, majorants, rate)
        return maxima

    def check_cascade(self, signal: Any, element: Any, bits: Any, radii: Any, layers: Any) -> Finding:
        """Run the network on one signal, and compare each layer's E_m, O_m, E_(m+1) and translation defect D_m."""
        stated = [[read_real(x) for x in read_record(layer, LAYER_FIELDS)] for layer in layers]
        allowed = [
            [read_nonnegative(x) for x in read_record(layer, LAYER_FIELDS)] for layer in read_array(radii, len(layers))
        ]
        f = [read_radical(x) for x in signal]
        check_limit(bits or 0, MAX_BITS // 4, "bits")
        lines = []
        for m, (energies, error) in enumerate(self.iterate_layer_energies(f, element, bits, len(stated))):
            labels = (f"E_{m}", f"O_{m}", f"E_{m + 1}", f"D_{m}")
            intervals = []
            for label, value, radius, computed in zip(labels, stated[m], allowed[m], energies, strict=True):
                require_condition(
                    computed - radius + error <= value <= computed + radius - error, f"layer {m} is not as stated"
                )
                intervals.append(f"{label} = {value}" + ("" if radius == ZERO else f" +- {format_radius(radius)}"))
            lines.append(", ".join(intervals))
        accuracy = ", exactly" if all(radius == ZERO for layer in allowed for radius in layer) else ""
        text = f"On the given signal, with D_m = sum ||S[p] L_g f - S[p]f||^2 for element {element}{accuracy}:"
        return Finding(True, "\n    ".join([text, *lines]))

    def iterate_layer_energies(
        self, f: list[Radical], g: int, bits: int | None, layers: int
    ) -> Iterator[tuple[list[Number], Number]]:
        """Yield the four energies of each layer, and a bound on their error (the lemma rounded-cascade).

        With `bits`, every signal, multiplier and filter value is rounded to a Gaussian rational; otherwise none is.
        """
        table, wavelets = self.table, len(self.rows) - 1
        check_limit(wavelets ** min(layers - 1, 64) * table.order * layers, MAX_STEPS // 4, "values in the cascade")

        @cache
        def convert_value(value: Radical) -> Number:
            require_condition(bits or value.radicand == ONE, "an exact run needs cyclotomic wavelets and signal")
            return value.round_to_gaussian(bits) if bits else value.coefficient

        def compute_modulus(value: Number) -> Number:
            require_condition(value == value.apply_galois(-1), "an exact run needs real wavelets and a real signal")
            return -value if value < ZERO else value

        # ‖ψ * u‖² = ⟨u, ψ' * u⟩ where ψ' has the multipliers |γ|², so γ₀ itself is never needed.
        rows = [[Radical(x) for x in self.w], [Radical(x) for x in self.p], *self.rows[1 : None if layers > 1 else 1]]
        inverse = table.group.list_powers(g)[-1]
        multipliers = [[convert_value(x) for x in row] for row in rows]
        filters = (
            table.round_filters(multipliers, bits)
            if bits
            else [Vector.from_numbers(table.synthesize_filter(x)) for x in multipliers]
        )
        signals = [Vector.from_numbers([convert_value(x) for x in f])]
        shift = [table.group.multiply(inverse, x) for x in range(table.order)]
        step = signal_error = Fraction(6, 1 << bits) if bits else Fraction(0)
        gain = self.upper.to_fixed_point(0) + 3 if bits else 0
        for layer in range(layers):
            if bits and layer == 1:
                # The signals are real from here on, so the imaginary part of a filter adds nothing to an energy.
                filters[:2] = [x._replace(parts={0: x.parts[0]}) for x in filters[:2]]
            low, high, *children = apply_filters(table, filters[: 2 if layer == layers - 1 else None], signals)
            translated = [
                u._replace(parts={e: [part[x] for x in shift] for e, part in u.parts.items()}) for u in signals
            ]
            sides = ((signals, signals), (signals, low), (signals, high), (translated, low))
            energy, output, passed, overlap = (
                sum_numbers(map(Vector.compute_inner_product, left, right)) for left, right in sides
            )
            norm = isqrt(max(energy.to_fixed_point(0), 0) + 2) + 1 if bits else 0
            error_bits = signal_error.numerator.bit_length() + norm.bit_length() + gain.bit_length()
            WORK.charge(200 + 8 * estimate_product_steps(error_bits, error_bits))
            error, signal_error = bound_layer_error(step, signal_error, gain, norm, wavelets, len(signals))
            yield (
                [energy, output, passed, make_rational(2) * (output - overlap)],
                make_rational(*error.as_integer_ratio()),
            )
            signals = [
                child.round_moduli(bits)
                if bits
                else Vector.from_numbers([compute_modulus(x) for x in child.to_numbers()])
                for row in children
                for child in row
            ]

    def check_remark_5_3(self, subset: Any, support: Any, signal: Any, layer: Any) -> Finding:
        """Remark 5.3 as printed, on a kernel and a set S that satisfy its hypotheses."""
        beta, m = self.check_tensor_set_bound(subset, support), read_integer(layer, 1, 20)
        require_condition(self.is_parseval and beta > ZERO, "the hypotheses of Remark 5.3 fail")
        f = [read_radical(x) for x in read_array(signal, self.table.order)]
        energies = [values for values, _ in self.iterate_layer_energies(f, 0, None, m + 1)]
        bound = reduce(mul, [ONE - beta] * m, self.wmax * energies[0][0])
        require_condition(energies[m][1] > bound, "the signal obeys the printed bound")
        subset_text = format_index_set(subset)
        text = f"O_m <= wmax alpha(S)^m ||f||^2. For S = {subset_text} and m = {m}, the given signal breaks it."
        return Finding(False, text, [("output", energies[m][1]), ("bound", bound)])


class ThresholdedClaimRules(ClaimRules):
    """The rules that thresholds change. The others are unchanged, by threshold-balance and threshold-equivariance."""

    def __init__(self, table: Table, kernel: Any, threshold: Any) -> None:
        super().__init__(table, kernel)
        self.threshold = threshold

    def check_energy_split(self, witness: Any) -> Finding:
        return self.check_parseval_equivalent(
            "O_m + E_(m+1) + X_(m+1) = E_m, where X >= 0 is the discarded energy.", witness
        )

    def gains_energy(self, r: int) -> bool:
        return False

    def check_stability(self, witness: Any) -> Finding:
        """The lemmas soft-contraction and hard-jump."""
        if self.threshold == "soft":
            return super().check_stability(witness)
        require_condition(
            self.threshold == "hard" and ZERO not in (self.w[0], self.p[self.read_character(witness)]),
            "no jump is shown",
        )
        return Finding(False, f"||Sf - Sf'|| <= ||f - f'||. S is not continuous on the multiples of chi{witness}.")

    def check_energy(self, witness: Any) -> Finding:
        """The lemma small-signals."""
        require_condition(
            self.threshold != "estimated" and self.w[self.read_character(witness)] != ONE,
            "the witness keeps its energy",
        )
        return Finding(False, f"||Sf|| = ||f||. It fails for the small multiples of chi{witness}.")

    def check_optimal_decay(self, proof: Any, witness: Any, on_classes: Any, ratio: Any) -> Finding:
        require_condition(
            witness is on_classes is ratio is None, "a witness for the filters says nothing about thresholds"
        )
        return self.check_rate_proof(proof)

    def iterate_layer_energies(self, *_: Any) -> NoReturn:
        raise RejectedError("a thresholded network is not run")


class Space:
    """The right cosets Hx, in the order of their minimal elements. `prove_space` must run before they are used."""

    def __init__(self, table: Table, data: Any) -> None:
        self.table = table
        self.generators: list[int] | None = data["stabilizer"]
        self.characters: list[int] = data["characters"]
        self.labels: list[int] = []
        self.representatives: list[int] = []
        self.class_counts: list[Counter[int]] = []

    def prove_space(self) -> None:
        """Enumerate the cosets, and prove that the stated characters are those with a nonzero sum over H."""
        table, group = self.table, self.table.group
        check_limit(self.generators is None, 0, "elements")
        generators = self.generators or []
        WORK.charge(table.order * (len(generators) + 2) * (group.product_steps + 3))
        subgroup = compute_closure(0, [partial(group.multiply, g) for g in generators], table.order)
        labels, class_counts = [-1] * table.order, []
        for x in range(table.order):
            if labels[x] < 0:
                coset = [group.multiply(h, x) for h in subgroup]
                for y in coset:
                    labels[y] = len(self.representatives)
                self.representatives.append(x)
                class_counts.append(Counter(table.class_of[y] for y in coset))
        self.check_characters(class_counts)
        self.labels = labels

    def check_characters(self, class_counts: list[Counter[int]]) -> None:
        """Accept the number of elements of each coset in each class, if it gives the stated characters."""
        table = self.table
        sums = table.multiply_table(table.rows, [make_rational(class_counts[0][c]) for c in range(table.class_count)])
        occurring = [r for r, total in enumerate(sums) if total != ZERO]
        require_condition(self.characters == occurring, "the characters of the space are not as stated")
        self.class_counts = class_counts

    def count_quotients(self, cosets: list[int]) -> Counter[int]:
        """Count the pairs of minimal elements x and y of `cosets` by the coset of xy⁻¹."""
        group, support = self.table.group, [self.representatives[label] for label in cosets]
        WORK.charge(len(support) ** 2 * (group.product_steps + 3))
        inverses = [group.list_powers(x)[-1] for x in support]
        return Counter(self.labels[group.multiply(x, z)] for x in support for z in inverses)

    def get_labels(self) -> list[int]:
        if not self.labels:
            raise ReplayLimitError("the elements of the space were not enumerated")
        return self.labels


class LargeSpace(Space):
    """The cosets in a group that is not enumerated, each stored as its minimal element (the lemma coset-counts)."""

    table: LargeTable

    def prove_space(self) -> None:
        table = self.table
        if table.group_name is None or self.generators is None:
            raise ReplayLimitError("the group was not rebuilt")
        chain = table.chain
        check_limit(len(self.generators) * len(chain.identity), MAX_STEPS, "images of points")
        generators = list(map(chain.unrank_element, self.generators))
        subgroup = StabilizerChain(generators, chain.identity, chain.base, table.order)
        coset_count = table.order // subgroup.order
        check_limit(coset_count * (len(chain.identity) + 2 * table.class_count), MAX_STEPS, "cosets")
        self.levels = [
            {point: invert_permutation(x) for point, x in level.items()} for level in subgroup.levels if len(level) > 1
        ]
        mappings = [partial(self.multiply_coset, g=g) for g in chain.generators[0]] if chain.base else []
        self.minima = sorted(compute_closure(chain.identity, mappings, coset_count))
        self.label_by_minimum = {x: label for label, x in enumerate(self.minima)}
        inverses = list(map(invert_permutation, self.minima))
        conjugate_labels = [
            Counter(self.find_label(compose_permutations(x, g), y) for x, y in zip(self.minima, inverses, strict=True))
            for g in table.classes.elements
        ]
        mappings = [partial(self.multiply_coset, g=h) for h in generators]
        counts: dict[int, Counter[int]] = {}
        for label, minimum in enumerate(self.minima):
            if label not in counts:
                orbit = [self.label_by_minimum[x] for x in compute_closure(minimum, mappings, coset_count)]
                WORK.charge(table.class_count * (10 + 2 * len(orbit)))
                totals = [sum(map(labels.__getitem__, orbit)) for labels in conjugate_labels]
                sizes = {c: n * table.sizes[c] // (coset_count * len(orbit)) for c, n in enumerate(totals) if n}
                counts.update(zip(orbit, [Counter(sizes)] * len(orbit), strict=True))
        self.check_characters([counts[label] for label in range(coset_count)])

    def multiply_coset(self, x: Permutation, g: Permutation) -> Permutation:
        """Return the minimal element of Hxg."""
        x = compose_permutations(x, g)
        for level in self.levels:
            WORK.charge(8 + len(level))
            x = compose_permutations(level[min(level, key=x.__getitem__)], x)
        return x

    def find_label(self, x: Permutation, g: Permutation) -> int:
        return self.label_by_minimum[self.multiply_coset(x, g)]

    def count_quotients(self, cosets: list[int]) -> Counter[int]:
        support = [self.minima[label] for label in cosets]
        return Counter(self.find_label(x, z) for z in map(invert_permutation, support) for x in support)


class SpaceClaimRules(ClaimRules):
    """The rules for signals with f(hx) = f(x), by the lemma space-restriction."""

    def __init__(self, table: Table, kernel: Any, space: Space) -> None:
        self.space = space
        self.occurring = set(space.characters)
        for entry in (row[r] for row in kernel for r in range(table.class_count) if r not in self.occurring):
            read_radical(entry)  # No rule uses these entries, but the digest covers them, so they must be scalars.
        columns = [r if r in self.occurring else 0 for r in range(table.class_count)]
        super().__init__(table, [[row[r] for r in columns] for row in kernel])
        self.u = [u if r in self.occurring else ONE for r, u in enumerate(self.u)]

    def read_character(self, data: Any) -> int:
        require_condition(super().read_character(data) in self.occurring, "the witness does not occur on the space")
        return int(data)

    def iterate_layer_energies(
        self, f: list[Radical], g: int, bits: int | None, layers: int
    ) -> Iterator[tuple[list[Number], Number]]:
        expected = [f[self.space.representatives[label]] for label in self.space.get_labels()]
        require_condition(f == expected, "the signal is not constant on cosets")
        return super().iterate_layer_energies(f, g, bits, layers)

    def check_space_decay(self, bound: Any, weights: Any, cosets: Any) -> Finding:
        """The lemma space-dual-bound, with the indicator of `cosets` as the witness."""
        table, space, t = self.table, self.space, read_real(bound)
        if not space.class_counts:
            raise ReplayLimitError("the space was not rebuilt")
        WORK.charge(4 * sum(map(len, space.class_counts)))
        y = [read_real(weight) for weight in weights]
        for counts in dict.fromkeys(tuple(sorted(counts.items())) for counts in space.class_counts):
            total = sum_numbers(y[c] * make_rational(n, table.sizes[c]) for c, n in counts)
            require_condition(total >= ZERO, "the dual solution is negative on a coset")
        self.check_dual_constraints(t, y, space.characters)
        rate_finding = self.build_rate_finding(t, "a dual solution")
        support = read_indices(cosets, len(space.class_counts))
        check_limit(len(support) ** 2, MAX_STEPS, "group products")
        pair_counts = [0] * table.class_count
        for label, multiplicity in space.count_quotients(support).items():
            for c, n in space.class_counts[label].items():
                pair_counts[c] += multiplicity * n
        sums = table.multiply_table(table.rows, [make_rational(n, len(support) * table.order) for n in pair_counts])
        ratio = sum_numbers(self.u[r] * sums[r] * make_rational(table.degrees[r]) for r in space.characters)
        witness_text = f"The indicator of {len(support)} coset(s) breaks every one-step rate below alpha_witness."
        text = f"{rate_finding.text} {witness_text}"
        return Finding(True, text, [*rate_finding.values, ("alpha_witness", ONE - ratio)])


class BoxClaimRules(ClaimRules):
    """The rules for all Parseval kernels with lower ≤ |γ₀|² ≤ upper for one of the boxes (the lemma kernel-box).

    The inherited rules run on the least lower bound of each character, which a kernel in some box attains, with
    one wavelet.
    """

    def __init__(self, table: Table, boxes: Any) -> None:
        self.lowers, self.uppers = ([[read_nonnegative(x) for x in box[side]] for box in boxes] for side in BOX_SIDES)
        for lower, upper in zip(self.lowers, self.uppers, strict=True):
            require_condition(all(x <= y <= ONE for x, y in zip(lower, upper, strict=True)), "a box is not in [0, 1]")
        super().__init__(table, [["1"] * table.class_count, ["0"] * table.class_count])
        self.set_weights([min(column) for column in zip(*self.lowers, strict=True)])
        self.wmax = max(map(max, self.uppers))

    def set_weights(self, weights: list[Number]) -> None:
        self.w = self.u = weights
        self.p = [ONE - w for w in weights]
        self.squares = [self.p]
        self.alpha = max(self.p)

    def build_corner(self, weights: list[Number]) -> ClaimRules:
        corner = copy(self)
        corner.set_weights(weights)
        return corner

    def check_box_rates(self, proofs: Any) -> Finding:
        pairs = zip(self.lowers, read_array(proofs, len(self.lowers)), strict=True)
        alpha = max(self.build_corner(lower).check_rate_proof(proof).values[0][1] for lower, proof in pairs)
        return self.build_rate_finding(ONE - alpha, "a proof for the lower corner of each box")

    def check_box_witness(self, proofs: Any, box: Any, witness: Any, on_classes: Any, ratio: Any) -> Finding:
        rate_finding = self.check_box_rates(proofs)
        self.build_corner(self.uppers[read_integer(box, 0, len(self.uppers) - 1)]).check_witness_ratio(
            witness, on_classes, ratio
        )
        text = f"{rate_finding.text} No one-step rate below alpha_witness holds for any kernel in box {box}."
        return Finding(True, text, [*rate_finding.values, ("alpha_witness", ONE - read_real(ratio))])


THRESHOLDS = {
    "hard": "hard thresholds (rule A or B) at any fixed positive levels",
    "soft": "soft thresholds at any fixed positive levels",
    "estimated": "thresholds at levels that are estimated from the signal",
}


def format_index_set(numbers: Sequence[int]) -> str:
    suffix = f", ... ({len(numbers)} in all)" if len(numbers) > 12 else ""
    return "{" + ", ".join(map(str, numbers[:12])) + suffix + "}"


def format_radius(radius: Number) -> str:
    """Return a rational radius rounded up to two digits, and any other as it is."""
    if radius.order > 1:
        return str(radius)
    WORK.charge(4 * estimate_product_steps(radius.bit_length, radius.bit_length))
    return f"{Context(prec=2, rounding=ROUND_CEILING).divide(radius.terms[0][1], radius.denominator):.1e}"


# ---- The rule table ----


class Rule(NamedTuple):
    """The format of one claim, and the function that derives it.

    `check` takes the `Table` if the scope is "group" and otherwise the `ClaimRules`, and then the evidence fields.
    `thresholded_check` replaces it for a thresholded network.
    """

    check: Callable[..., Finding]
    evidence_fields: str = ""
    value_fields: str = ""
    statuses: tuple[str, ...] = ("proved", "refuted")
    scope: str = "all-signals"
    thresholded_check: Callable[..., Finding] | None = None


PROVED, REFUTED = ("proved",), ("refuted",)
RULES = {
    "table": Rule(check_table_claim, statuses=PROVED, scope="group"),
    "lovasz": Rule(check_lovasz_claim, "classes eigenvalues", "", PROVED, "group"),
    "parseval": Rule(ClaimRules.check_parseval, "lower upper", "A B"),
    "inversion": Rule(ClaimRules.check_inversion, "witness"),
    "energy-split": Rule(
        ClaimRules.check_energy_split, "witness", thresholded_check=ThresholdedClaimRules.check_energy_split
    ),
    "nonexpansive": Rule(ClaimRules.check_nonexpansive, "witness"),
    "stability": Rule(ClaimRules.check_stability, "witness", thresholded_check=ThresholdedClaimRules.check_stability),
    "energy": Rule(ClaimRules.check_energy, "witness", thresholded_check=ThresholdedClaimRules.check_energy),
    "injectivity": Rule(ClaimRules.check_injectivity, "witness", "beta"),
    "decay": Rule(ClaimRules.check_decay, "witness", "alpha wmax", PROVED),
    "equivariance": Rule(ClaimRules.check_equivariance, "", "", PROVED),
    "invariance": Rule(ClaimRules.check_invariance, "", "alpha wmax", PROVED),
    "relaxed-decay": Rule(ClaimRules.check_relaxed_decay, "subset support", "alpha", PROVED),
    "optimal-decay": Rule(
        ClaimRules.check_optimal_decay,
        "proof witness on_classes ratio",
        "alpha alpha_witness",
        PROVED,
        thresholded_check=ThresholdedClaimRules.check_optimal_decay,
    ),
    "multilayer-decay": Rule(
        ClaimRules.check_multilayer_decay, "cells chains proof bounds rho constant witnesses", "rho constant", PROVED
    ),
    "optimal-decay-on-space": Rule(
        SpaceClaimRules.check_space_decay, "bound weights cosets", "alpha alpha_witness", PROVED
    ),
    "relaxed-decay-on-boxes": Rule(BoxClaimRules.check_box_rates, "proofs", "alpha", PROVED),
    "optimal-decay-on-boxes": Rule(
        BoxClaimRules.check_box_witness, "proofs box witness on_classes ratio", "alpha alpha_witness", PROVED
    ),
    "cascade": Rule(ClaimRules.check_cascade, "signal element bits radii layers", "", PROVED, "this-signal"),
    "remark-5.3": Rule(ClaimRules.check_remark_5_3, "subset support signal layer", "output bound", REFUTED),
}
# The claims whose rules hold on a space and on boxes too, because their only witnesses are characters.
SHARED_SPACE_CLAIMS = (
    "table", "lovasz", "parseval", "inversion", "energy-split", "nonexpansive", "stability", "injectivity", "decay",
    "energy", "equivariance", "invariance", "relaxed-decay",
)  # fmt: skip
BOX_CLAIMS = ("relaxed-decay-on-boxes", "optimal-decay-on-boxes")
BOX_SIDES = ("lower", "upper")
LAYER_FIELDS = "input output passed defect"
SEMIDEFINITE_FIELDS = "bound multipliers bits root"
EXCLUSION_FIELDS = "bound bits form steps"


# ---- Validation: the whole format in linear time, before any limit of the replay applies ----


def validate_numbers(texts: Iterable[Any]) -> None:
    validated_texts: set[str] = set()
    for text in texts:
        if type(text) is not str or text not in validated_texts:
            all(iterate_terms(text))
            validated_texts.add(text)


def validate_scalars(data: Any, length: int) -> None:
    for scalar in read_array(data, length):
        validate_numbers(read_array(scalar, 2) if type(scalar) is list else [scalar])


def validate_table(data: Any) -> tuple[int, int]:
    """Return the number of classes and the order."""
    sizes, representatives, pool, rows = read_record(data, "sizes representatives pool index")
    order = sum(read_integer(size, 1, MAX_INTEGER) for size in read_array(sizes))
    class_count = read_integer(len(sizes), 1, MAX_CLASSES)
    if representatives is not None or order <= MAX_ELEMENTS:
        elements = [read_integer(g, 0, order - 1) for g in read_array(representatives, class_count)]
        require_condition(elements[0] == 0, "class 0 is not the identity")
        require_condition(len(set(elements)) == class_count, "a class is repeated")
    validate_numbers(read_array(pool))
    for row in read_array(rows, class_count):
        is_integral = set(map(type, read_array(row, class_count))) == {int}
        require_condition(is_integral and min(row) >= 0 and max(row) < len(pool), "an index is outside the pool")
    return class_count, order


def validate_factor(data: Any, class_count: int) -> int | None:
    """Return the order of a factor, or None for permutations. Zn has n classes and Aff(p) has p."""
    if type(data) is dict and "cyclic" in data:
        return read_integer(read_record(data, "cyclic")[0], 1, class_count)
    if type(data) is dict and "affine" in data:
        p = read_integer(read_record(data, "affine")[0], 2, class_count)
        require_condition(is_prime(p), "Aff(p) needs a prime")
        return p * (p - 1)
    points, permutations = read_record(data, "points permutations")
    degree = len(read_indices(points, 2**63))
    for permutation in read_array(permutations):
        images = {read_integer(image, 0, degree - 1) for image in read_array(permutation, degree)}
        require_condition(len(images) == degree, "a generator is not a permutation")
    return None


def count_factor_points(factor: Any) -> int:
    require_condition("affine" not in factor, "Aff(p) has no action here; it must be given by permutations")
    return int(factor["cyclic"]) if "cyclic" in factor else len(factor["points"])


def validate_proof(data: Any, class_count: int, degree: int) -> None:
    """Validate the `proof` of a table, for a group on `degree` points."""
    base, classes, elements, operands, steps = read_record(data, "base classes elements operands steps")
    require_condition(len(read_indices(base, degree)) <= MAX_BASE_LENGTH, "the base is too long")

    def validate_integers(values: Any, bound: int, length: int | None = None) -> None:
        for value in read_array(values, length):
            read_integer(value, 0, bound - 1)

    for images in read_array(elements):
        validate_integers(images, degree, len(base))
    for entry in read_array(classes, class_count):
        element, centralizer, paths = read_record(entry, "element centralizer paths")
        for images in [element, *read_array(centralizer)]:
            validate_integers(images, degree, len(base))
        require_condition(read_array(paths) and all(map(read_array, paths)), "a class has no path, or a path is empty")
        for shared_count, *points in paths:
            read_integer(shared_count, 0, degree)
            validate_integers(points, degree)
    for operand in read_array(operands):
        rows = read_indices(read_array(operand)[::2], class_count)
        for coordinate in read_array(operand[1::2], len(rows)):
            read_integer(coordinate, -MAX_INTEGER, MAX_INTEGER)
    argument_bounds = {
        "trivial": [],
        "permutation": [degree],
        "cyclic": [class_count, MAX_ROOT_ORDER],
        "induce": [class_count, MAX_ROOT_ORDER, MAX_ROOT_ORDER],
        "product": [len(operands), len(operands)],
        "adams": [len(operands), degree + 1],
        "delta": [len(operands), degree + 1],
    }
    for step in read_array(steps):
        require_condition(read_array(step) and type(step[0]) is str and step[0] in argument_bounds, "a step is unknown")
        name, *arguments = step
        if name == "induce":
            *arguments, element_indices, exponents = read_array(arguments, 5)
            read_integer(arguments[2], 2, MAX_ROOT_ORDER)
            validate_integers(element_indices, len(elements))
            validate_integers(exponents, arguments[2], read_integer(len(element_indices), 1, MAX_BASE_LENGTH))
        for argument, bound in zip(
            read_array(arguments, len(argument_bounds[name])), argument_bounds[name], strict=True
        ):
            read_integer(argument, 0, bound - 1)


def validate_product_proof(data: Any, factors: list[Any]) -> None:
    for entry, factor in zip(read_array(read_record(data, "factors")[0], len(factors)), factors, strict=True):
        table, proof = read_record(entry, "table proof")
        class_count, _ = validate_table(table)
        require_condition(table["representatives"], "the table of a factor has no representatives")
        if proof is not None:
            validate_proof(proof, class_count, count_factor_points(factor))


def validate_exclusions(proof: Any, class_count: int, order: int) -> None:
    bound, bits, form, steps = read_record(proof, EXCLUSION_FIELDS)
    validate_numbers([bound])
    read_integer(bits, 0, 10**9)
    for entry in read_array(form, class_count):
        read_integer(entry, -MAX_INTEGER, MAX_INTEGER)
    for elements, vector in (read_array(step, 2) for step in read_array(steps)):
        support = {read_integer(x, 0, order - 1) for x in read_array(elements)}
        require_condition(0 < len(support) == len(elements), "expected a non-empty list of distinct elements")
        for entry in read_array(vector, len(elements)):
            read_integer(entry, -MAX_INTEGER, MAX_INTEGER)


def validate_evidence(evidence: dict[str, Any], class_count: int, order: int) -> None:
    """Validate each field by its name. `witness` is a signal beside `on_classes`, and otherwise a character."""
    for name, data in evidence.items():
        if name in ("classes", "subset", "support"):
            read_indices(data, class_count)
        elif name in ("eigenvalues", "weights"):
            validate_numbers(read_array(data, class_count))
        elif name in ("bound", "ratio"):
            validate_numbers([data])
        elif name == "cosets":
            require_condition(read_indices(data, order), "the witness is empty")
        elif name == "on_classes":
            require_condition(type(data) is bool, "on_classes is not true or false")
        elif name == "witness" and "on_classes" in evidence:
            pairs = [read_array(pair, 2) for pair in read_array(data)]
            read_indices([index for index, _ in pairs], class_count if evidence["on_classes"] else order)
            require_condition([read_integer(value, 1, MAX_INTEGER) for _, value in pairs], "the witness is empty")
        elif name in ("lower", "upper", "witness"):
            read_integer(data, 0, class_count - 1)
        elif name == "proof" and type(data) is dict and "root" in data:
            bound, multipliers, bits, root = read_record(data, SEMIDEFINITE_FIELDS)
            validate_numbers([bound])
            read_integer(bits, 0, 10**9)
            for multiplier, row in zip(
                read_array(multipliers, class_count), read_array(root, class_count), strict=True
            ):
                read_integer(multiplier, 1, MAX_INTEGER)
                for entry in read_array(row):
                    read_integer(entry, -MAX_INTEGER, MAX_INTEGER)
        elif name == "proof" and type(data) is dict and "steps" in data:
            validate_exclusions(data, class_count, order)
        elif name == "proof":
            read_record(data, "subset support" if type(data) is dict and "subset" in data else "bound weights")
            validate_evidence(data, class_count, order)
        elif name == "proofs":
            for proof in read_array(data):
                validate_evidence({"proof": proof}, class_count, order)
        elif name == "box":
            read_integer(data, 0, len(read_array(evidence["proofs"])) - 1)
        elif name == "signal":
            validate_scalars(data, order)
        elif name in ("layers", "radii"):
            require_condition(read_array(data, len(read_array(evidence["layers"]))), "there are no layers")
            validate_numbers(text for layer in data for text in read_record(layer, LAYER_FIELDS))
        else:
            read_integer(data, *{"element": (0, order - 1), "bits": (8, 10**9), "layer": (1, 20)}[name])


def validate_multilayer_evidence(evidence: dict[str, Any], class_count: int, order: int) -> None:
    cells = [read_indices(cell, class_count) for cell in read_array(evidence["cells"])]
    classes = [c for cell in cells for c in cell]
    require_condition(all(cells) and len(set(classes)) == len(classes), "the cells are empty or overlap")
    bounds = read_array(evidence["bounds"])
    validate_numbers([*bounds, evidence["rho"], evidence["constant"]])
    for chain in read_array(evidence["chains"]):
        require_condition(cells and 0 < len(read_array(chain)) < len(bounds), "a chain is empty, or passes the bounds")
        for part in (part for step in chain for part in read_array(step)):
            bound, weights, phases = read_record(part, "bound weights phases")
            validate_numbers([bound, *read_array(weights, len(cells)), *read_array(phases, len(cells))])
    require_condition(len(read_array(evidence["witnesses"])) < len(bounds), "a layer has no bound")
    for witness in evidence["witnesses"]:
        read_record(witness, "signal ratio")
        validate_evidence(witness, class_count, order)
    if evidence["proof"] is not None:
        validate_evidence({"proof": evidence["proof"]}, class_count, order)


def validate_claim(entry: dict[str, Any], is_thresholded: bool, class_count: int, order: int) -> None:
    name, evidence = entry["id"], entry["evidence"]
    rule = RULES[name]
    require_condition(entry["status"] in rule.statuses, f"the status must be {' or '.join(rule.statuses)}")
    read_record(evidence, rule.evidence_fields)
    require_condition(not (is_thresholded and "signal" in evidence), "a thresholded network is not run")
    if name == "multilayer-decay":
        require_condition(not is_thresholded, "a chain says nothing about thresholds")
        validate_numbers(read_record(entry["values"], rule.value_fields))
        validate_multilayer_evidence(evidence, class_count, order)
        return
    value_fields, null_fields = rule.value_fields, []
    if name == "optimal-decay" and is_thresholded:
        value_fields, null_fields = "alpha", ["witness", "on_classes", "ratio"]
    elif name == "cascade" and evidence["bits"] is None:
        null_fields = ["bits"]
    elif rule.evidence_fields == "witness" and not value_fields and entry["status"] == "proved":
        null_fields = ["witness"]
    require_condition(all(evidence[field] is None for field in null_fields), f"expected null in {null_fields}")
    validate_numbers(read_record(entry["values"], value_fields))
    validate_evidence({key: data for key, data in evidence.items() if key not in null_fields}, class_count, order)


def validate_space(document: dict[str, Any], class_count: int, order: int) -> None:
    names = {entry["id"] for entry in document["claims"]}
    if "space" not in document:
        require_condition("optimal-decay-on-space" not in names, "optimal-decay-on-space needs a space")
        return
    require_condition(document["version"] > 1 and document["threshold"] is None, "expected version 2 and no threshold")
    require_condition(
        names <= {*SHARED_SPACE_CLAIMS, "optimal-decay-on-space", "cascade"}, "a claim has no rule on a space"
    )
    generators, characters = read_record(document["space"], "stabilizer characters")
    require_condition(read_indices(characters, class_count)[:1] == [0], "the trivial character is missing")
    if generators is not None or order <= MAX_ELEMENTS:
        for generator in read_array(generators):
            read_integer(generator, 0, order - 1)


def validate_kernel(document: dict[str, Any], class_count: int) -> None:
    """Validate the rows of a kernel, or the boxes that replace them."""
    kernel = document["kernel"]
    if type(kernel) is not dict:
        require_condition(len(read_array(kernel)) >= 2, "expected a low-pass and at least one wavelet")
        for row in kernel:
            validate_scalars(row, class_count)
        return
    require_condition(read_array(read_record(kernel, "boxes")[0]), "there is no box")
    for box in kernel["boxes"]:
        validate_numbers(x for side in read_record(box, " ".join(BOX_SIDES)) for x in read_array(side, class_count))
    is_plain = document["version"] > 1 and document["threshold"] is None and "space" not in document
    require_condition(is_plain, "boxes need version 2, and no threshold or space")


def validate_box_claim(entry: dict[str, Any], kernel: Any) -> None:
    if type(kernel) is not dict:
        require_condition(entry["id"] not in BOX_CLAIMS, "this claim needs boxes")
    elif entry["id"] in BOX_CLAIMS:
        read_array(entry["evidence"]["proofs"], len(kernel["boxes"]))
    elif entry["id"] == "multilayer-decay":
        require_condition(not entry["evidence"]["witnesses"], "boxes have no cascade for a witness to run in")
    else:
        require_condition(entry["id"] in SHARED_SPACE_CLAIMS, "this claim has no rule on boxes")


def upgrade_cascade(evidence: Any) -> dict[str, Any]:
    """Return the evidence of a version 1 `cascade` in version 2, with its one radius for each value."""
    signal, element, bits, radius, layers = read_record(evidence, "signal element bits radius layers")
    radii = [dict.fromkeys(LAYER_FIELDS.split(), radius)] * len(read_array(layers))
    return {"signal": signal, "element": element, "bits": bits, "radii": radii, "layers": layers}


@contextmanager
def prefix_rejection(prefix: str) -> Iterator[None]:
    try:
        yield
    except RejectedError as reason:
        raise RejectedError(f"{prefix}: {reason}") from reason


def read_certificate(data: bytes) -> dict[str, Any]:
    """Return the fields of a well-formed certificate, with its claims in version 2, or raise `RejectedError`."""
    document: dict[str, Any] = read_json(data)
    optional_fields = [name for name in ("space", "proof") if type(document) is dict and name in document]
    format_name, version, title, group, table, kernel, threshold, entries, *_ = read_record(
        document, " ".join(["format version title group table kernel threshold claims", *optional_fields])
    )
    require_condition(
        format_name == "exactscat-certificate" and type(title) is str, "this is not an exactscat certificate"
    )
    require_condition(type(version) is int and version in (1, 2), "this checker reads version 1 and version 2 only")
    require_condition(read_array(entries), "the certificate contains no claim")
    with prefix_rejection("table"):
        class_count, order = validate_table(table)
    with prefix_rejection("group"):
        require_condition(1 <= len(read_array(group)) <= MAX_FACTORS, f"expected 1 to {MAX_FACTORS} factors")
        factor_orders = [validate_factor(factor, class_count) for factor in group]
        known_order = prod(filter(None, factor_orders))
        fits_table = order % known_order == 0 if None in factor_orders else order == known_order
        require_condition(
            fits_table, f"the orders of the factors do not multiply to {order}, the sum of the class sizes"
        )
    if "proof" in document:
        with prefix_rejection("proof"):
            require_condition(version > 1 and table["representatives"], "expected version 2, and representatives")
            if type(document["proof"]) is dict and "factors" in document["proof"]:
                validate_product_proof(document["proof"], group)
            else:
                validate_proof(document["proof"], class_count, sum(map(count_factor_points, group)))
    with prefix_rejection("kernel"):
        validate_kernel(document, class_count)
    require_condition(threshold in (None, *THRESHOLDS), "the kind of threshold is unknown")
    for entry in entries:
        name, scope, *_ = read_record(entry, "id scope status values evidence")
        require_condition(
            type(name) is str and name in RULES and scope == RULES[name].scope, "a claim has an unknown id or scope"
        )
        with prefix_rejection(name):
            require_condition(name != "multilayer-decay" or version == 2, "this claim needs version 2")
            if name == "cascade" and version == 1:
                entry["evidence"] = upgrade_cascade(entry["evidence"])
            validate_claim(entry, threshold is not None, class_count, order)
            validate_box_claim(entry, kernel)
            require_condition(
                version > 1 or "bits" not in entry["evidence"].get("proof", ()), "this proof needs version 2"
            )
    with prefix_rejection("space"):
        validate_space(document, class_count, order)
    return document


# ---- Replay ----


class Replay(NamedTuple):
    """The statements that were derived, and the parts that were not replayed."""

    statements: list[str]
    skipped: list[str]


def format_subject(name: str, data: Any, show_subject: bool) -> str:
    """Return a line with the SHA-256 digest of the canonical JSON of `data`, and that JSON if `show_subject`."""
    text = json.dumps(data, separators=(",", ":"), sort_keys=True)
    digest_line = f"\n    {name} sha256: {hashlib.sha256(text.encode()).hexdigest()}"
    return f"{digest_line}\n    {name}: {text}" if show_subject else digest_line


def derive_statement(entry: dict[str, Any], subject: Table | ClaimRules, condition: str) -> str:
    """Apply the rule of one claim, and compare the status and the constants with those that follow."""
    rule = RULES[entry["id"]]
    check = rule.thresholded_check or rule.check if isinstance(subject, ThresholdedClaimRules) else rule.check
    finding = check(subject, *read_record(entry["evidence"], rule.evidence_fields))
    require_condition(
        entry["status"] == ("proved" if finding.holds else "refuted"), "the status is not the one that follows"
    )
    stated = read_record(entry["values"], " ".join(label for label, _ in finding.values))
    require_condition(
        [read_real(x) for x in stated] == [x for _, x in finding.values], "a constant is not the one that follows"
    )
    constants = "".join(f"\n    {label} = {value}" for label, value in finding.values)
    return f"{entry['status']} {entry['id']} ({rule.scope}{condition}): {finding.text}{constants}"


def replay_space(table: Table, data: Any, result: Replay) -> tuple[Space, str, str]:
    """Return the space, a line that describes it, and the qualifier of the statements about its signals."""
    space = LargeSpace(table, data) if isinstance(table, LargeTable) else Space(table, data)
    description = f"the characters {format_index_set(space.characters)}, as a witness each averaged over H"
    try:
        with prefix_rejection("space"):
            space.prove_space()
    except ReplayLimitError as reason:
        result.skipped.append(f"the space ({reason})")
        return (
            space,
            f"\n    space: the cosets of a subgroup H with {description}",
            " on the space, IF it has these characters",
        )
    subgroup = f"the subgroup H of order {table.order // len(space.class_counts)} that the elements"
    cosets = f"the {len(space.class_counts)} cosets Hx of {subgroup} {format_index_set(data['stabilizer'])} generate"
    return space, f"\n    space: {cosets}, with {description}", " on the space"


def replay_document(document: dict[str, Any], show_subject: bool) -> Replay:
    """Derive each claim of a certificate that has passed `read_certificate`."""
    kernel, threshold = document["kernel"], document["threshold"]
    result = Replay([], [])
    table = None
    claims: ClaimRules | None = None
    group_name, condition = "the stated table", ", IF the table is right"
    try:
        table = read_table(document["table"], document.get("proof"))
        table.prove_table(document["group"])
        group_name, condition = describe_group(table), ""
    except ReplayLimitError as reason:
        result.skipped.append(f"the group and its table ({reason})")
        if table is not None:
            table.proved_group = None
            table.check_counts()
    space_line = space_condition = ""
    try:
        if table is not None and "space" in document:
            space, space_line, space_condition = replay_space(table, document["space"], result)
            claims = SpaceClaimRules(table, kernel, space)
        elif table is not None and type(kernel) is dict:
            with prefix_rejection("kernel"):
                claims = BoxClaimRules(table, kernel["boxes"])
            space_condition = ", for all kernels in the boxes; a witness for one of them"
        elif table is not None:
            claims = ClaimRules(table, kernel) if threshold is None else ThresholdedClaimRules(table, kernel, threshold)
    except ReplayLimitError as reason:
        result.skipped.append(f"the kernel ({reason})")
    network = f"a low-pass and {len(kernel) - 1} wavelet(s)" + (f", and {THRESHOLDS[threshold]}" if threshold else "")
    if type(kernel) is dict:
        network = f"any Parseval kernel whose |gamma_0|^2 lies in one of {len(kernel['boxes'])} box(es)"
    # The table orders the characters, so the multipliers define no filter without it.
    kernel_data = {field: document[field] for field in ("table", "kernel")}
    digests = format_subject("group", document["group"], show_subject)
    digests += format_subject("kernel", kernel_data, show_subject)
    if "space" in document:
        digests += space_line + format_subject("space", document["space"], show_subject)
    if type(kernel) is dict:
        digests += "\n    The file holds the boxes only. That a family of kernels lies in them is not replayed."
    result.statements.append(f"On {group_name}, with {network}:{digests}")
    for entry in document["claims"]:
        subject = table if entry["scope"] == "group" else claims
        try:
            if subject is None:
                raise ReplayLimitError(f"the {'table' if table is None else 'kernel'} was not read")
            WORK.charge(100 + 5 * len(document["table"]["sizes"]))
            with prefix_rejection(entry["id"]):
                statement = derive_statement(entry, subject, ("" if subject is table else space_condition) + condition)
        except ReplayLimitError as reason:
            result.skipped.append(f"{entry['id']} ({reason})")
            continue
        if "signal" in entry["evidence"]:
            statement += format_subject("signal", entry["evidence"]["signal"], show_subject)
        result.statements.append(statement)
    return result


def replay(data: bytes, show_subject: bool = False, work_limit: int = DEFAULT_WORK_LIMIT) -> Replay:
    """Check one certificate, or raise `RejectedError`.

    Parameters
    ----------
    data : bytes
        The contents of the file.
    show_subject : bool, default=False
        Whether the statements hold the whole group, kernel and signal beside their digests.
    work_limit : int, default=DEFAULT_WORK_LIMIT
        The number of steps after which the remaining parts are skipped.
    """
    document = read_certificate(data)
    with WORK.limit_steps(work_limit):
        return replay_document(document, show_subject)


def print_error(message: str) -> None:
    if sys.stderr is not None:
        try:
            print(f"Error: {message}", file=sys.stderr, flush=True)
        except (OSError, ValueError):
            sys.stderr = None  # The buffered message would fail again at exit.


def check_file(path: str, show_subject: bool, work_limit: int) -> int:
    """Print what a certificate establishes, and return its exit code."""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        print_error(f"cannot read {path}: {error.strerror}.")
        return 2
    try:
        statements, skipped = replay(data, show_subject, work_limit)
    except RejectedError as reason:
        print(f"REJECTED {path}: {reason}.", flush=True)
        return 1
    print(*statements, *(f"NOT REPLAYED: {part}" for part in skipped), sep="\n")
    print(
        f"INCOMPLETE {path}: only part was replayed." if skipped else f"ACCEPTED {path}: replayed in full.", flush=True
    )
    return 3 if skipped else 0


def check_files(paths: Sequence[str], show_subject: bool, work_limit: int) -> int:
    """Check each certificate, and return the exit code of highest priority."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path may be outside the stream's encoding.
    codes = {check_file(path, show_subject, work_limit) for path in paths}
    return next((code for code in (1, 2, 3) if code in codes), 0)


def main(arguments: Sequence[str]) -> int:
    """Run the command line. Exit code 1 means a rejected certificate, so no exception may reach the interpreter."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", metavar="CERTIFICATE")
    parser.add_argument("--show-subject", action="store_true", help="print the whole group, kernel and signal")
    parser.add_argument("--work-limit", type=int, default=DEFAULT_WORK_LIMIT, metavar="STEPS", help="for each file")
    try:
        options = parser.parse_args(arguments)
        if sys.version_info < (3, 11):  # noqa: UP036
            parser.error("Python 3.11 or later is required")
        return check_files(options.paths, options.show_subject, options.work_limit)
    except Exception as error:
        print_error(f"the check did not finish: {error!r}.")
        sys.stdout = None  # Output that is still buffered would fail again at exit.
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
