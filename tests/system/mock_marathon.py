"""A Marathon that serves the stand-in's recorded replies, which belong to the recording `ordinary`."""

import json

from harness import ROOT
from mock_master import Answer, MockMaster, reply

MARATHON = ROOT / "tests/marathon"
API, INDEXER, LEDGER = "/prod/shop/api", "/prod/search/indexer", "/prod/pay/ledger"


def recorded(name: str) -> dict:
    return json.loads((MARATHON / f"v2/{name}.json").read_text())


def answering(value: object) -> Answer:
    return reply(200, json.dumps(value).encode())


class MockMarathon(MockMaster):
    def __init__(self, **options: object) -> None:
        super().__init__("../marathon", **options)
