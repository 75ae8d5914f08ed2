"""Replay, search and mutate certificates that are held as parsed JSON documents."""

import copy
import json

from exactscat import checker


def replay_document(document, **options):
    return checker.replay(json.dumps(document).encode(), **options)


def find_claim(document, claim_id):
    return next(entry for entry in document["claims"] if entry["id"] == claim_id)


def iterate_paths(node, path=()):
    yield path
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield from iterate_paths(node[key], (*path, key))


def iterate_mutations(value, random):
    yield random.choice([None, True, [], {}, "", "x", -1, 10**40, 0.5, [[]]])
    if isinstance(value, bool) or value is None:
        yield from (not value, 0, 64)
    elif isinstance(value, int):
        yield from (value + 1, value - 1)
    elif isinstance(value, str):
        flipped = {"proved": "refuted", "refuted": "proved"}.get(value, "-" + value)
        yield from (flipped, value + "+1/1000", random.choice(["0", "1", "E(3)", "1/2", *checker.RULES]))
    elif isinstance(value, list):
        yield from (value[:-1], value[::-1], value + value[-1:])
    else:
        yield from ({**value, "extra": 1}, dict(list(value.items())[1:]))


def iterate_mutated_documents(original, path, random):
    """Yield each mutation of the value at `path`, with a copy of `original` that holds it until the next one."""
    *keys, last = path
    document = copy.deepcopy(original)
    if keys[:1] == ["claims"] and len(keys) > 1:
        # The claims are independent, so one alone makes the same test faster.
        document["claims"], keys[1] = [document["claims"][keys[1]]], 0
    parent = document
    for key in keys:
        parent = parent[key]
    for variant in iterate_mutations(parent[last], random):
        parent[last] = variant
        yield variant, document
