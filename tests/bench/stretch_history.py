"""Makes a history cover 30 days, by repeating all but its moments back in time.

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
    # The last hour's sums stand for every earlier hour and day.
    [[since], [ledger]] = (
        database.execute(query).fetchone()
        for query in ["SELECT min(since) FROM usage", "SELECT ledger FROM usage WHERE level = 1 ORDER BY since DESC"]
    )
    for level, step in [(1, 60 * MINUTE), (2, 1440 * MINUTE)]:
        rows = [(level, since - back - step, since - back, ledger) for back in range(0, MONTH, step)]
        database.executemany("INSERT INTO usage VALUES (?, ?, ?, ?)", rows)
    [furthest] = database.execute("SELECT time FROM moments ORDER BY time - base DESC LIMIT 1").fetchone()
print(json.dumps({"first": first, "furthest": furthest}))
