"""The sentences lead with the cause that was planted in a moving cluster. LAB_SEED picks the cluster and the cause."""

import os

import pytest

from causes import judge

pytestmark = pytest.mark.lab

SEED = int(os.environ.get("LAB_SEED", "1"))


def test_explain_check_and_the_overview_lead_with_the_planted_cause(binary):
    outcome = judge(binary, SEED)
    assert outcome.wrong == [], str(outcome.said)
