#!/usr/bin/env python3
"""Saves the four parts of a scenario's state, each in JSON and in protobuf, for the tests of the decoder."""

import argparse
from pathlib import Path

from scenarios import SCENARIOS

PARTS = ["GET_AGENTS", "GET_FRAMEWORKS", "GET_EXECUTORS", "GET_TASKS"]
FORMATS = {"json": "application/json", "pb": "application/x-protobuf"}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("scenario", choices=SCENARIOS, metavar="NAME")
parser.add_argument("folder", type=Path)
args = parser.parse_args()

with SCENARIOS[args.scenario]() as scene:
    scene.probe()
    args.folder.mkdir(parents=True, exist_ok=True)
    for call in PARTS:
        for suffix, media_type in FORMATS.items():
            reply = scene.cluster.open("master/api/v1", {"type": call}, {"Accept": media_type})
            (args.folder / f"{call}.{suffix}").write_bytes(reply.read())
