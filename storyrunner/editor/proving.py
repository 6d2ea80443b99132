"""The proof, in a process of its own: only a process can be stopped at once, and oxidd can abort one."""

import multiprocessing
from concurrent.futures import Future

from pebble import concurrent

from storyrunner.checks.check import Report, check_draft
from storyrunner.story import read_draft
from storyrunner.support.places import Place
from storyrunner.support.workers import die_with_parent
from storyrunner.syntax.decoding import files_as


def start_proof(path: str, texts: dict[str, str], seconds: float, megabytes: int) -> Future[Report]:
    """Cancelling it ends the process."""
    proof: Future[Report] = _prove(path, texts, seconds, megabytes)
    return proof


# pebble's annotations call this `mp_context`, which it would ignore, and then fork.
@concurrent.process(context=multiprocessing.get_context("spawn"))  # type: ignore[call-overload, untyped-decorator]
def _prove(path: str, texts: dict[str, str], seconds: float, megabytes: int) -> Report:
    die_with_parent()
    with files_as(texts):
        report = check_draft(path, read_draft(path), False, seconds, megabytes)
    for finding in report.findings:
        # A place may be a node, which would bring its whole tree along.
        finding.place = Place(finding.place.source, finding.place.start, finding.place.end)
    return report
