"""The language server's life: keeping up with the editor's files, and sending it findings."""

import asyncio
import os
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import reduce
from pathlib import Path
from typing import Any, cast
from uuid import uuid4

from lsprotocol import types
from pebble import ProcessExpired
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import from_fs_path, to_fs_path

from storyrunner import __version__
from storyrunner.checks.check import Report
from storyrunner.editor.positions import Columns
from storyrunner.editor.proving import start_proof
from storyrunner.editor.spelling import exact
from storyrunner.editor.workspace import Buffer, OpenStory, Workspace
from storyrunner.findings.finding import Edit, Finding
from storyrunner.findings.text_format import step_line, summary, witness_lines
from storyrunner.model.mentions import Term
from storyrunner.support.places import Place
from storyrunner.support.problems import internal_problem
from storyrunner.support.words import printable
from storyrunner.syntax.decoding import text_source

_PAUSE = 0.02
"""Before findings, so that a completion that follows the edit is answered first."""
_MOVES_SHOWN = 500
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class _Protocol(LanguageServerProtocol):
    """pygls's handlers for these keep a future for each edit, for good, and a second copy of the text."""

    _server: "StoryServer"

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        self._server.opened(params.text_document)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        self._server.edited(params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._server.closed(params.text_document.uri)


class StoryServer(LanguageServer):
    def __init__(self, seconds: float, megabytes: int) -> None:
        super().__init__("storyrunner", __version__, protocol_cls=_Protocol)
        self.files = Workspace()
        self._budget = seconds, megabytes
        self._latest: str | None = None
        """The file that was last opened or edited."""
        self._published: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._reading_time = 0.0
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def columns(self) -> Columns:
        return Columns(types.PositionEncodingKind(self.workspace.position_encoding).value)

    def supports(self, capability: str) -> Any:
        return reduce(
            lambda part, name: getattr(part, name, None), capability.split("."), cast(Any, self.client_capabilities)
        )

    def buffer(self, uri: str) -> Buffer | None:
        return next((buffer for buffer in self.files.buffers.values() if buffer.uri == uri), None)

    def opened(self, document: types.TextDocumentItem) -> None:
        if path := _path_of(document.uri):
            buffer = Buffer(document.uri, text_source(path, ""), document.version)
            _fill(buffer, document.text)
            self.files.open(buffer)
            self._touched(buffer)

    def edited(self, params: types.DidChangeTextDocumentParams) -> None:
        if not (buffer := self.buffer(params.text_document.uri)):
            return
        buffer.version = params.text_document.version
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = self.offset(buffer, change.range.start), self.offset(buffer, change.range.end)
                new, text = text_source("", f" {change.text}").text[1:], buffer.source.text
                buffer.source = text_source(buffer.path, text[:start] + new + text[end:])
            else:
                _fill(buffer, change.text)
        self.files.changed(buffer)
        self._touched(buffer)

    def closed(self, uri: str) -> None:
        if buffer := self.buffer(uri):
            self.files.close(buffer)
            self._touched(buffer)

    def saved(self, uri: str) -> None:
        if not (buffer := self.buffer(uri)):
            return
        self.files.sort_out([buffer])
        self.files.notice_new_files()
        with self.reading():
            for story in buffer.stories if buffer.kind != "walkthrough" else ():
                if not story.proof and not story.index.draft.has_errors:
                    story.proof = start_proof(story.path, self.files.texts, *self._budget)
                    self._tasks.add(task := asyncio.create_task(self._await_proof(story, story.proof)))
                    task.add_done_callback(self._tasks.discard)

    def changed_on_disk(self) -> None:
        self.files.notice_new_files()
        self._publish_soon()

    def _touched(self, buffer: Buffer) -> None:
        if buffer.is_ours:
            self._latest = buffer.uri
            self._publish_soon()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Meanwhile every story is up to date, and is read from the editor's text."""
        with self.files.unsaved():
            if self.files.refresh() and not self._timer:
                self._publish_soon()
            yield

    def _publish_soon(self) -> None:
        """A long story waits longer, so that reading it does not hold up each keystroke."""
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE + self._reading_time / 8, self._publish)

    def _publish(self) -> None:
        self._timer, started = None, time.monotonic()
        try:
            with self.files.unsaved():
                self.files.refresh()
                found = self._diagnostics()
        except Exception as error:
            problem = internal_problem(error, "reading the story")
            self._tell(f"{problem.message} {problem.help}")
            return
        self._reading_time = time.monotonic() - started
        for uri in sorted(found.keys() | self._published, key=lambda uri: uri != self._latest):
            version = buffer.version if (buffer := self.buffer(uri)) else None
            diagnostics = list(found.get(uri, {}).values())
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))
        self._published = set(found)

    def _diagnostics(self) -> dict[str, dict[object, types.Diagnostic]]:
        """Two stories that share a file may find the same in it."""
        found: dict[str, dict[object, types.Diagnostic]]
        found = {buffer.uri: {} for buffer in self.files.buffers.values() if buffer.is_ours}
        for finding, story in self.files.findings():
            key = finding.rule, finding.place.start, finding.message
            found.setdefault(self.uri(finding.file), {}).setdefault(key, self.diagnostic(finding, story))
        return found

    def diagnostic(self, finding: Finding, story: OpenStory | None) -> types.Diagnostic:
        lines, moves = [finding.message], []
        if (witness := finding.witness) and story and story.last_model:
            # Few editors show related places beside the message, so it tells the moves too.
            lines += witness_lines(witness)
            state = witness.opening.state
            for number, step in enumerate(witness.steps, 1):
                if min(number, len(witness.steps) - number) < _MOVES_SHOWN / 2:
                    place = _first_line(step.place or story.last_model.states[state].place)
                    message = printable(step_line(number, step).strip())
                    moves.append(types.DiagnosticRelatedInformation(self.location(place), message))
                state = step.state
        return types.Diagnostic(
            self.range(_first_line(finding.place)),
            printable("\n".join([*lines, finding.help])),
            _SEVERITIES[finding.severity],
            finding.rule,
            source="storyrunner",
            related_information=moves or None,
        )

    async def _await_proof(self, story: OpenStory, proof: Future[Report]) -> None:
        name, outcome, token = os.path.basename(story.path), "Cancelled by an edit.", f"proof-{uuid4()}"
        if shows_progress := self.supports("window.work_done_progress"):
            self.window_work_done_progress_create(types.WorkDoneProgressCreateParams(token))
            self.progress(types.ProgressParams(token, types.WorkDoneProgressBegin(f"Proving {name}")))
        try:
            report = await asyncio.wrap_future(proof)
            if story.proof is proof:
                story.proved, outcome = report.findings, f"{summary(report.findings)}. {report.coverage}"
                self._publish()
        except asyncio.CancelledError:
            pass
        except (ProcessExpired, MemoryError):
            outcome = "The proof was stopped before its end. The computer may be short of memory: try `--memory`."
        except Exception as error:
            outcome = f"The proof failed, which is storyrunner's fault: {error!r}."
        if story.proof is proof and story.proved is None:
            story.proof = None
            self._tell(f"{name}: {outcome}")
        self.window_log_message(types.LogMessageParams(types.MessageType.Info, printable(f"{name}: {outcome}")))
        if shows_progress:
            self.progress(types.ProgressParams(token, types.WorkDoneProgressEnd(message=printable(outcome))))

    def _tell(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Error, printable(message)))

    def _open(self, file: str) -> Buffer | None:
        return self.files.buffers.get(file) or self.files.buffers.get(os.path.realpath(file))

    def uri(self, file: str) -> str:
        """A file that is not open is named as the workspace is, which may be through a link."""
        if buffer := self._open(file):
            return buffer.uri
        path, root = Path(file).absolute(), Path(self.workspace.root_path or file)
        with suppress(ValueError):
            path = root / path.relative_to(root.resolve())
        return from_fs_path(str(path)) or file

    def offset(self, buffer: Buffer, position: types.Position) -> int:
        return self.columns.offset(buffer.source, position, buffer.marks)

    def range(self, place: Place) -> types.Range:
        buffer = self._open(place.source.name) if place.line == 1 else None
        return self.columns.range(place, buffer.marks if buffer else "")

    def location(self, place: Place) -> types.Location:
        return types.Location(self.uri(place.source.name), self.range(place))

    def workspace_edit(self, files: Iterable[list[Edit]]) -> types.WorkspaceEdit:
        changes = {}
        for edits in files:
            file = edits[0].place.source.name
            newline = buffer.newline if (buffer := self._open(file)) else _newline_on_disk(file)
            new = [types.TextEdit(self.range(place), text.replace("\n", newline)) for place, text, _ in edits]
            changes[self.uri(file)] = new
        return types.WorkspaceEdit(changes)


def _path_of(uri: str) -> str | None:
    """None for what is no file of the writer's, such as an old revision that the editor shows."""
    with suppress(ValueError):
        path = os.path.join(os.devnull, uri.partition(":")[2]) if uri.startswith("untitled:") else to_fs_path(uri)
        return path and os.path.realpath(path)
    return None


def _fill(buffer: Buffer, text: str) -> None:
    buffer.source = text_source(buffer.path, text)
    buffer.marks, buffer.newline = text[: len(text) - len(text.lstrip("\ufeff"))], "\r\n" if "\r\n" in text else "\n"


def _newline_on_disk(file: str) -> str:
    return "\r\n" if b"\r" in Path(file).read_bytes() else "\n"


def _first_line(place: Place) -> Place:
    place = exact(place) if isinstance(place, Term) else place
    written = place.source.text[place.start : place.end].partition("\n")[0].rstrip()
    return Place(place.source, place.start, place.start + len(written))
