"""Makes a history's charts and events cover 30 days, by repeating them back in time. Its moments stay as they are.

It prints, as JSON, the history's first moment and the one that takes longest to open. usage: stretch_history.py FILE
"""

import json
import sqlite3
import sys

MINUTE = 60_000
MONTH = 30 * 1440 * MINUTE

with sqlite3.connect(sys.argv[1]) as database:
    first, last = database.execute("SELECT min(time), max(time) FROM moments").fetchone()
    length = last - first + MINUTE
    for shift in range(length, MONTH, length):
        repeat = {"shift": shift, "first": first}
        database.execute(
            "INSERT INTO samples SELECT sort, time - :shift, figures FROM samples WHERE time >= :first", repeat
        )
        database.execute(
            "INSERT INTO events SELECT number - :shift, time - :shift, topic, message, details FROM events"
            " WHERE time >= :first",
            repeat,
        )
    [furthest] = database.execute("SELECT time FROM moments ORDER BY time - base DESC LIMIT 1").fetchone()
print(json.dumps({"first": first, "furthest": furthest}))
