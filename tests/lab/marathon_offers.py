"""How the stand-in Marathon reads an offer, and tests it against a constraint."""

import math
import re
import time
from collections import Counter


def decimal(number: float) -> str:
    return f"{number:.3f}".rstrip("0").rstrip(".")


def spans(item: dict) -> list[tuple[int, int]]:
    return sorted((int(span["begin"]), int(span["end"])) for span in item["ranges"].get("range", []))


def value_of(offer: dict, name: str) -> str | None:
    """The text that a constraint on the field `name` sees."""
    if name in ("hostname", "@hostname"):
        return offer.get("hostname")
    if name in ("@region", "@zone"):
        return offer.get("domain", {}).get("fault_domain", {}).get(name[1:], {}).get("name")
    if not (found := next((a for a in offer.get("attributes", []) if a["name"] == name), None)):
        return None
    if found["type"] == "RANGES":
        return "[" + ",".join(f"{begin}-{end}" for begin, end in spans(found)) + "]"
    return decimal(found["scalar"]["value"]) if found["type"] == "SCALAR" else found["text"]["value"]


def meets(constraint: list[str], offer: dict, placed: list[dict]) -> bool:
    """`placed` holds the offer that each instance that counts was launched on."""
    name, operator, operand = [*constraint, ""][:3]
    value, groups = value_of(offer, name), Counter(value_of(other, name) for other in placed)
    if value is None:
        return operator == "UNLIKE"
    here, fewest = groups[value], min(groups.values(), default=0)
    rules = {
        "UNIQUE": lambda: not here,
        "CLUSTER": lambda: value == (operand or next(iter(groups), value)),
        "GROUP_BY": lambda: not here or (len(groups) >= float(operand or 0) and here == fewest),
        "MAX_PER": lambda: not here or here < int(operand),
        "LIKE": lambda: bool(operand and re.fullmatch(operand, value)),
        "UNLIKE": lambda: bool(operand and not re.fullmatch(operand, value)),
        "IS": lambda: value == (decimal(float(operand)) if re.fullmatch(r"\d+(\.\d+)?", operand) else operand),
    }
    return rules[operator]()


def in_maintenance(offer: dict) -> bool:
    window = offer.get("unavailability", {})
    start, length = (float(window.get(part, {}).get("nanoseconds", math.inf)) for part in ["start", "duration"])
    return start < time.time_ns() <= start + length


def shown(item: dict) -> dict:
    """A resource or an attribute, in Marathon's form."""
    kind = item["type"].lower()
    if kind == "ranges":
        return {"name": item["name"], kind: [{"begin": begin, "end": end} for begin, end in spans(item)]}
    return {"name": item["name"], kind: item[kind]["item" if kind == "set" else "value"]}
