"""Writes a varied cluster as a recording. Run from tests/bench: python3 -m varied OUT AGENTS"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from . import side_replies, v0, v1
from .draw import draw

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def stream(value: object, out: TextIO) -> None:
    """Writes JSON in which an iterator stands for a list, so that no long list is held whole."""
    if isinstance(value, Iterator):
        out.write("[")
        for index, item in enumerate(value):
            out.write("," if index else "")
            out.write(encode(item))
        out.write("]")
    elif isinstance(value, dict) and is_lazy(value):
        out.write("{")
        for index, (key, item) in enumerate(value.items()):
            out.write(f"{',' if index else ''}{encode(key)}:")
            stream(item, out)
        out.write("}")
    else:
        out.write(encode(value))


def is_lazy(value: object) -> bool:
    return isinstance(value, Iterator) or (isinstance(value, dict) and any(map(is_lazy, value.values())))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("out", type=Path)
parser.add_argument("agents", type=int)
parser.add_argument("--seed", type=int, default=1)
args = parser.parse_args()

cluster = draw(args.agents, args.seed)
for name, reply in (v0.replies(cluster) | v1.replies(cluster) | side_replies.replies(cluster)).items():
    file = args.out / f"{name}.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w") as text:
        stream(reply, text)
print(f"{len(cluster.agents)} agents, {len(cluster.frameworks)} frameworks, {cluster.task_count} tasks")
