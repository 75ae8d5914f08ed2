"""Each rule of the checker rejects a claim whose lemma has an unmet hypothesis."""

import pytest

from exactscat.checker import RejectedError, Table
from tests.coq.certificates import read_document
from tests.support.documents import find_claim, replay_document

AMPLIFYING_KERNEL = [["1", "1", "1"], ["1", "1", "1"]]
MEAN_ZERO_KERNEL = [["0", "1", "1"], ["1", "0", "0"]]


@pytest.mark.parametrize(
    ("name", "claim_id", "kernel", "fields", "evidence", "message"),
    [
        ("s3", "inversion", AMPLIFYING_KERNEL, {}, {}, "not Parseval"),
        ("s3", "energy-split", AMPLIFYING_KERNEL, {}, {}, "not Parseval"),
        ("s3", "inversion", None, {"status": "refuted"}, {"witness": 1}, "shows no defect"),
        ("s3", "nonexpansive", AMPLIFYING_KERNEL, {}, {}, "upper frame bound"),
        ("s3", "stability", AMPLIFYING_KERNEL, {}, {}, "upper frame bound"),
        ("s3", "stability", None, {"status": "refuted"}, {"witness": 1}, "gains no energy"),
        ("s3", "energy", AMPLIFYING_KERNEL, {}, {}, "not Parseval"),
        ("s3", "energy", MEAN_ZERO_KERNEL, {}, {}, "mean zero"),
        ("s3", "invariance", MEAN_ZERO_KERNEL, {"values": {"alpha": "1", "wmax": "1"}}, {}, "alpha is not below 1"),
        ("soft-threshold-s4", "stability", [["1"] * 5] * 2, {}, {}, "upper frame bound"),
        ("e1-remark-5.3-s3", "remark-5.3", AMPLIFYING_KERNEL, {}, {}, "hypotheses of Remark"),
        ("e1-remark-5.3-s3", "remark-5.3", None, {}, {"signal": ["1"] * 6}, "obeys the printed bound"),
        ("e1-remark-5.3-s3", "remark-5.3", None, {}, {"signal": [["1", "2"]] + ["0"] * 5}, "cyclotomic"),
        ("e1-remark-5.3-s3", "remark-5.3", None, {}, {"signal": ["E(4)"] + ["0"] * 5}, "real wavelets"),
    ],
)
def test_claim_with_unmet_hypothesis_is_rejected(name, claim_id, kernel, fields, evidence, message):
    document = read_document(name)
    claim = find_claim(document, claim_id) | fields
    claim["evidence"] |= evidence
    with pytest.raises(RejectedError, match=message):
        replay_document(document | {"claims": [claim], "kernel": kernel or document["kernel"]})


@pytest.mark.parametrize(
    ("table_fields", "message"),
    [({"sizes": [1, 1, 4]}, "class size is impossible"), ({"sizes": [1, 2, 1]}, "squared degrees")],
)
def test_counts_of_an_unproved_table_are_checked(table_fields, message):
    table = Table(read_document("s3")["table"] | table_fields)
    with pytest.raises(RejectedError, match=message):
        table.check_counts()


def test_table_with_an_impossibly_large_value_is_rejected():
    document = read_document("s3")
    pool = document["table"]["pool"]
    pool[pool.index("0")] = "1000"
    with pytest.raises(RejectedError, match="too large"):
        replay_document(document)
