"""`storyrunner check`."""

import os
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, nullcontext
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import click

from storyrunner.checks.check import DEFAULT_MEGABYTES, DEFAULT_SECONDS, Report, check_draft
from storyrunner.cli import console
from storyrunner.cli.options import budget_option, complete_story, count_option
from storyrunner.cli.reporting import Reporter, format_option
from storyrunner.findings.finding import Finding
from storyrunner.findings.text_format import inert, summary
from storyrunner.project.search import StorySearch, Target
from storyrunner.story import Draft, read_draft
from storyrunner.support.memory import collector_paused, collector_skipped
from storyrunner.support.places import Place
from storyrunner.support.problems import Problem, file_problem, internal_problem
from storyrunner.support.words import series

if TYPE_CHECKING:
    from storyrunner.updates.older import Older
    from storyrunner.walkthrough.witnesses import WitnessFolder


class _Settings(NamedTuple):
    quick: bool
    seconds: float
    megabytes: int
    folder: "WitnessFolder | None"
    against: str | None


class _Outcome(NamedTuple):
    """A story can have both, if its witnesses could not be written."""

    report: Report | None
    problem: Problem | None


@click.command(short_help="Find mistakes, and prove that no reader gets stuck.")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", shell_complete=complete_story)
@format_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--quick", is_flag=True, help="Leave out the proof, and accept the story unproved.")
@click.option(
    "--against", metavar="OLD", help="Prove too that no save from this file, page or git revision is stranded."
)
@budget_option(DEFAULT_SECONDS, "Time for the proof of each story.", allow_zero=True)
@count_option(
    "--memory", "MB", f"Memory for the proof of each story. The default is {DEFAULT_MEGABYTES}.", DEFAULT_MEGABYTES
)
@click.option("--witnesses", metavar="DIR", help="Write the way to each finding there, as a walkthrough.")
@count_option("--jobs", "N", "Stories at once. The default is one for each core.")
@click.option("--changed", is_flag=True, help="The PATHs are changed files: pass over any that is no part of a story.")
def command(
    paths: tuple[str, ...],
    form: str,
    strict: bool,
    quick: bool,
    against: str | None,
    budget: float,
    memory: int,
    witnesses: str | None,
    jobs: int | None,
    changed: bool,
) -> int:
    """Find the mistakes in stories, and prove that no reader gets stuck.

    A PATH is a story's file, the name of a bundled story, or a folder of stories. The proof covers every
    choice and every roll. `storyrunner explain RULE` says more about a finding.

    The exit status is 1 if a story has an error, or the proof could not rule one out. It is 2 if a file
    cannot be read or written.
    """
    if quick and against is not None:
        raise click.UsageError("--against is a proof, so it cannot go with --quick.")
    reporter, search = Reporter(form), StorySearch(paths, changed)
    if against is not None:
        _check_old_fits(against, search.targets)
    for note in search.notes:
        console.err(inert(f"note: {note}"))
    for problem in search.problems:
        reporter.problem(problem)
    targets, folder = search.targets, None
    if witnesses is not None:
        from storyrunner.walkthrough.witnesses import WitnessFolder

        folder = WitnessFolder(witnesses or os.curdir, [target.path for target in targets])
    reports, said = [], set()
    with closing(_check_all(targets, _Settings(quick, budget, memory, folder, against), jobs or _cores())) as outcomes:
        for report, trouble in outcomes:
            # An unknown revision is the same trouble for every story.
            if trouble and trouble.message not in said:
                said.add(trouble.message)
                reporter.problem(trouble)
            if report:
                reports.append(report)
                reporter.findings(report.findings)
                verdict, words = _verdict(report, strict), f"{report.path}: {summary(report.findings)}."
                reporter.verdict(verdict != "FAILED", f"{words} {report.coverage}", verdict)
                for progress in report.translations:
                    reporter.say(f"  Translation {progress.language}: {progress}")
    if len(targets) > 1:
        reporter.say(_totals(reports, len(targets), strict))
    return reporter.finish({"stories": [report.to_json() for report in reports] if form == "json" else []})


def _check_old_fits(against: str, targets: list[Target]) -> None:
    from storyrunner.updates.older import is_file_name

    if len(targets) > 1 and (is_file_name(against) or ":" in against):
        message = f"`{against}` is one story, but there are {len(targets):,} to check."
        raise Problem(message, "Name just its newer version, or give `--against` a git revision.")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _check_all(targets: list[Target], settings: _Settings, jobs: int) -> Generator[_Outcome, None, None]:
    """Each line of progress is wiped before its story's result is given."""
    if min(jobs, len(targets)) <= 1:
        for target in targets:
            with console.progress_line() as show, collector_skipped() if target is targets[-1] else nullcontext():
                outcome = _check_one(settings, target, show)
            yield outcome
        return
    from storyrunner.support.workers import Crash, in_parallel

    # Windows can wait for at most 63 processes at once.
    answers = in_parallel(
        partial(_check_one, settings), targets, min(jobs, 60), lambda target: show(f"checking {target.name}")
    )
    with closing(answers):
        for target in targets:
            with console.progress_line() as show:
                answer = next(answers)
            if isinstance(answer, Crash):
                message = f"`{target.name}` was not checked: its process was stopped, with status {answer.status}."
                help = "The computer may be short of memory. Try a lower `--memory`, or `--jobs 1`."
                answer = _Outcome(None, Problem(message, help))
            yield answer


def _check_one(settings: _Settings, target: Target, show: Callable[[str], None] = lambda doing: None) -> _Outcome:
    """Whatever goes wrong with one story, the others are still checked."""
    label, problem = os.path.basename(target.name), None

    def progress(doing: str) -> None:
        show(f"{label}: {doing}")

    def keep(findings: Iterable[Finding]) -> None:
        nonlocal problem
        try:
            if settings.folder:
                settings.folder.write(target.path, findings)
        except OSError as error:
            problem = file_problem(error)
        deque(findings, 0)

    try:
        with collector_paused():
            draft = read_draft(target.path)
            if settings.against is None:
                report = check_draft(target.name, draft, *settings[:3], progress, keep)
            else:
                from storyrunner.updates.check import check_update

                older = _older(settings.against, target, draft)
                report = check_update(target.name, draft, older, *settings[1:3], progress, keep)
    except Problem as trouble:
        return _Outcome(None, trouble)
    except OSError as error:
        return _Outcome(None, file_problem(error))
    except MemoryError:
        message = f"The computer ran out of memory while checking `{target.name}`."
        return _Outcome(None, Problem(message, "Try a lower `--memory`, or `--jobs 1`."))
    except Exception as error:
        return _Outcome(None, internal_problem(error, f"checking `{target.name}`"))
    for finding in report.findings:
        # A place may be a node, which would keep its whole tree alive, and carry it between processes.
        finding.place = Place(finding.place.source, finding.place.start, finding.place.end)
    return _Outcome(report, problem)


def _older(against: str, target: Target, draft: Draft) -> "Older":
    from storyrunner.updates.older import Older, find_older, is_page

    if is_page(against):
        from storyrunner.publish.stored_core import read_program

        return Older(f"`{against}`", read_program(against))
    return find_older(against, target.path, draft.model)


def _verdict(report: Report, strict: bool) -> str:
    if any(strict or finding.severity == "error" for finding in report.findings):
        return "FAILED"
    return "passed" if report.proof == "complete" else "unproved"


def _totals(reports: list[Report], stories: int, strict: bool) -> str:
    counts = Counter(_verdict(report, strict).lower() for report in reports)
    counts["not checked"] = stories - len(reports)
    kinds = [kind for kind in ("passed", "unproved", "failed", "not checked") if counts[kind]]
    return f"{stories:,} stories: {series([f'{counts[kind]:,} {kind}' for kind in kinds])}."
