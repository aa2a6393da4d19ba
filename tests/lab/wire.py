"""Writes the Protocol Buffers that stand-in agents send. Field numbers are those of mesos.proto."""

import struct


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: int | float | str | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    if isinstance(value, float):
        return varint(number << 3 | 1) + struct.pack("<d", value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def named(number: int, value: str) -> bytes:
    """A field whose message starts with a string, as every id does."""
    return field(number, field(1, value))


def scalar(name: str, amount: float, revocable: bool = False) -> bytes:
    """A mesos.Resource."""
    return field(1, name) + field(2, 0) + field(3, field(1, float(amount))) + (field(9, b"") if revocable else b"")


def ports(first: int, last: int) -> bytes:
    """A mesos.Resource."""
    return field(1, "ports") + field(2, 1) + field(4, field(1, field(1, first) + field(2, last)))
