"""A scheduler that keeps wanting to launch tasks, and keeps its own account of how that went."""

import contextlib
import math
import threading
import time
from dataclasses import dataclass

from calls import labelled, launch
from lab import Cluster, Framework


@dataclass
class Habits:
    """Times are in seconds. They may be changed while the scheduler runs."""

    cpus: float
    mem: float
    answers_after: float
    refuses_for: float  # Of what it declines, and of what an ACCEPT leaves over.
    job_lasts: float
    job_every: float = math.inf  # Counted from its last launch. With infinity it wants no jobs.
    services: int = 0  # Tasks that never end, which it launches first.


def amount(offer: dict, name: str) -> float:
    return sum(one["scalar"]["value"] for one in offer["resources"] if one["name"] == name)


class Scheduler(Framework):
    """It launches one task on an offer that has room when one is due, and declines every other offer."""

    def __init__(self, cluster: Cluster, name: str, role: str, habits: Habits, over: threading.Event) -> None:
        self.name, self.role, self.habits, self.over = name, role, habits, over
        self.started: list[float] = []  # When each of its tasks was reported as running.
        self.launched_on: list[str] = []
        self.most_cpus_declined: dict[str, float] = {}  # By hostname.
        self.last_launch = time.time()
        super().__init__(cluster, name, [role])
        threading.Thread(target=self._answer_offers, daemon=True).start()

    def started_since(self, moment: float) -> int:
        return sum(one >= moment for one in self.started)

    def _handle(self, event: dict) -> None:
        if event["type"] == "UPDATE" and event["update"]["status"]["state"] == "TASK_RUNNING":
            self.started.append(time.time())
        super()._handle(event)

    def _answer_offers(self) -> None:
        came: dict[str, float] = {}
        with contextlib.suppress(OSError):  # The master has gone.
            while not self.over.wait(0.05):
                for key in list(self.offers):
                    is_due = time.time() - came.setdefault(key, time.time()) >= self.habits.answers_after
                    if is_due and (offer := self.offers.pop(key, None)):
                        self._answer(offer)

    def _room_in(self, offer: dict) -> list[dict]:
        """One task's resources, reserved or not as they are in the offer. Empty if it has no room."""
        size = {"cpus": self.habits.cpus, "mem": self.habits.mem}
        taken = {
            one["name"]: one | {"scalar": {"value": size[one["name"]]}}
            for one in offer["resources"]
            if one["name"] in size and one["scalar"]["value"] >= size[one["name"]]
        }
        return list(taken.values()) if taken.keys() == size.keys() else []

    def _answer(self, offer: dict) -> None:
        habits, host, room = self.habits, offer["hostname"], self._room_in(offer)
        reply = {"offer_ids": [offer["id"]], "filters": {"refuse_seconds": habits.refuses_for}}
        if room and len(self.launched_on) < habits.services:
            operation = launch("service", room)
        elif room and time.time() - self.last_launch >= habits.job_every:
            operation = launch("job", room, labels=labelled(ends=f"TASK_FINISHED {habits.job_lasts} Done"))
        else:
            self.call("DECLINE", **reply)
            self.most_cpus_declined[host] = max(self.most_cpus_declined.get(host, 0), amount(offer, "cpus"))
            return
        self.call("ACCEPT", operations=[operation(offer["agent_id"])], **reply)
        self.launched_on.append(host)
        self.last_launch = time.time()
