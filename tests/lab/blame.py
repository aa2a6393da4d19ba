"""Judges what offerscope said of a cluster against the cause that was planted in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass
class Truth:
    cause: str
    party: str
    victim: str
    bystanders: list[str]


@dataclass
class Said:
    answer: str  # Of `explain`, for the victim.
    standing: str | None
    findings: list[dict]  # Of `check`.
    heading: str  # This and the next two are the overview's.
    subheading: str
    first_entry: str

    def __str__(self) -> str:
        lines = [f"explain ({self.standing}): {self.answer}", *map(quoted, self.findings)]
        lines += [f"overview heading: {self.heading} / {self.subheading}", f"overview entry: {self.first_entry}"]
        return "\n  ".join(lines)


@dataclass
class Right:
    """What a right answer has."""

    cue: str  # A regex for the words that state the cause.
    standing: str | None  # None where the allocator's rules are the whole answer.
    kinds: tuple[str, ...]  # One of which `check` leads with.
    symptoms: tuple[str, ...] = ()  # Kinds that may follow, about the victim.


RIGHT = {
    "limit": Right(r"\blimit", "limited", ("quota_limit",), ("no_offers", "useless_offers")),
    "guarantee": Right(r"\bguarantee", "limited", ("useless_offers", "no_offers")),
    "hoarder": Right(r"\b(keep|kept|hold|held)", "blocked", ("offers_held",)),
    "declines": Right(r"\bdeclin", "declined_all", ("declined_all",)),
    "timeout": Right(r"--offer_timeout", "timed_out", ("offers_time_out",), ("offers_held",)),
    "constraints": Right(r"\bconstraint", None, ("no_offers",)),
    "none": Right("", "served", ()),
}
BLAMES_THE_SCHEDULER = re.compile("cause is in its scheduler|must revive|declined all|restart it", re.IGNORECASE)
# A framework that is named just before these words suffers, and is not blamed.
SUFFERS = r"(also )?((go|goes) without|gets? no|waits?\b)"


def quoted(finding: dict) -> str:
    return f"check ({finding['kind']}, {finding['severity']}): {finding['message']} Remedy: {finding['remedy']}"


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.)\s+", text)


def names(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))


def misses(truth: Truth, lead: str, rest: str = "") -> Iterator[str]:
    """The lead must state the cause. Its party may come in the rest."""
    if not re.search(RIGHT[truth.cause].cue, lead, re.IGNORECASE):
        yield "does not lead with the cause"
    elif not names(f"{lead} {rest}", truth.party):
        yield f"does not name {truth.party}"


def false_blame(truth: Truth, text: str) -> Iterator[str]:
    anyone = "|".join([truth.victim, *truth.bystanders])
    without_sufferers = re.sub(rf"(({anyone})(, and |, | and | ))+{SUFFERS}", "", text)
    if blamed := [name for name in truth.bystanders if names(without_sufferers, name)]:
        yield f"blames {' and '.join(blamed)}"
    # A hoarder's scheduler does deserve a restart.
    about_others = [one for one in sentences(text) if truth.cause != "hoarder" or not is_hoarders_remedy(truth, one)]
    if truth.cause != "declines" and any(map(BLAMES_THE_SCHEDULER.search, about_others)):
        yield "blames a scheduler"


def is_hoarders_remedy(truth: Truth, sentence: str) -> bool:
    return names(sentence, truth.party) and not names(sentence, truth.victim) and "restart it" in sentence.lower()


def report(faults: list[str], text: str) -> Iterator[str]:
    if faults:
        yield f"{', '.join(faults)}: {text}"


def judge_explain(truth: Truth, said: Said) -> Iterator[str]:
    """The lead is the title and the sentence under it."""
    faults, standing = list(false_blame(truth, said.answer)), RIGHT[truth.cause].standing
    if truth.cause != "none":
        faults += misses(truth, " ".join(sentences(said.answer)[:2]), said.answer)
    if said.standing != standing:
        faults.append(f"the standing is not {standing}")
    yield from report(faults, f"explain ({said.standing}): {said.answer}")


def judge_check(truth: Truth, said: Said) -> Iterator[str]:
    right = RIGHT[truth.cause]

    def stands_beside(finding: dict) -> bool:
        return (truth.cause, finding["kind"], finding["roles"]) == ("guarantee", "quota_unmet", [truth.party])

    findings = [one for one in said.findings if not stands_beside(one)]
    if right.kinds and not findings:
        yield f"check has no {' or '.join(right.kinds)}"
    for place, finding in enumerate(findings):
        faults = list(false_blame(truth, f"{finding['message']} {finding['remedy']}"))
        is_symptom = finding["kind"] in right.symptoms and finding["frameworks"][:1] == [truth.victim]
        if right.kinds and place == 0:
            if finding["kind"] not in right.kinds:
                faults.append(f"is not {' or '.join(right.kinds)}")
            rest = " ".join(finding["roles"]) if truth.cause == "guarantee" else finding["remedy"]
            faults += misses(truth, finding["message"], rest)
        elif finding["severity"] != "info" and not is_symptom:
            faults.append("was not planted")
        yield from report(faults, quoted(finding))


def judge_overview(truth: Truth, said: Said) -> Iterator[str]:
    """A heading may give the cluster's figures and leave the cause to the list. One that names a party may not."""
    top = f"{said.heading}. {said.subheading}"
    faults = list(false_blame(truth, f"{top} {said.first_entry}"))
    if truth.cause == "none":
        if names(f"{top} {said.first_entry}", truth.victim):
            faults.append("reports what was not planted")
    else:
        is_about_someone = any(names(said.heading, name) for name in [truth.victim, truth.party, *truth.bystanders])
        faults += misses(truth, top if is_about_someone else f"{said.heading}. {said.first_entry}")
        if is_about_someone and said.first_entry:
            faults += (f"its list {fault}" for fault in misses(truth, said.first_entry))
    yield from report(faults, f"overview: {top} / {said.first_entry or '(nothing needs attention)'}")


def wrong_sentences(truth: Truth, said: Said) -> list[str]:
    """Each says what is wrong, and then quotes the text in full."""
    return [*judge_explain(truth, said), *judge_check(truth, said), *judge_overview(truth, said)]
