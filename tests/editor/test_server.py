"""The real server, through pytest-lsp, with the capabilities of real editors."""

import asyncio
import os
import random
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from storyrunner.editor.positions import Columns
from storyrunner.support.places import Source
from tests.editor.marking import sides

pytestmark = pytest.mark.asyncio(loop_scope="module")
CONFIG = pytest_lsp.ClientServerConfig([sys.executable, "-m", "storyrunner", "lsp", "--stdio"])
needs_proc = pytest.mark.skipif(not os.path.exists("/proc/self/status"), reason="It looks for the proof's process.")

MAIN = """\
include: parts/*.yaml
vars:
  gold: {start: 2, min: 0, max: 9}
states:
  hall:
    chapter: One
    options:
      - {text: "😀😀 Pay {gold}", to: cave}
"""
PART = """\
chapter: Two
states:
  cave:
    text: [Water drips., It is cold.]
    to: out
  out: {ending: win}
"""
TRAP = """\
states:
  hall:
    options:
      Leave: out
      Descend: stair
  stair:
    options:
      - {text: Jump, set: hurt, to: pit}
  pit:
    options:
      - {text: Climb, if: not hurt, to: out}
  out: {ending: win}
"""
SLOW = """\
vars: {a: 1, b: 2}
promises: {never: a * b == 999331 * 999983 + 2}
states:
  s:
    options:
      A: {set: {a: (a * b + 7) % 999999}}
      B: {set: {b: (b * b + a) % 999999}}
      Stop: out
  out: {ending: win}
"""


async def start(lsp_client, editor, encoding):
    capabilities = pytest_lsp.client_capabilities(editor)
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    capabilities.workspace.did_change_watched_files = None
    await lsp_client.initialize_session(types.InitializeParams(capabilities))
    lsp_client.encoding = encoding


@pytest_lsp.fixture(config=CONFIG, scope="module", loop_scope="module")
async def vs_code(lsp_client: pytest_lsp.LanguageClient):
    await start(lsp_client, "visual-studio-code", "utf-16")
    yield
    await lsp_client.shutdown_session()


@pytest_lsp.fixture(config=CONFIG, scope="module", loop_scope="module")
async def neovim(lsp_client: pytest_lsp.LanguageClient):
    await start(lsp_client, "neovim", "utf-8")
    yield
    await lsp_client.shutdown_session()


async def until(condition):
    async with asyncio.timeout(60):
        while not (result := condition()):
            await asyncio.sleep(0.01)
    return result


class File:
    def __init__(self, client, path, text, is_saved=True):
        self.client, self.path, self.text, self.version = client, path, text, 0
        self.uri = path.as_uri()
        self.id = types.TextDocumentIdentifier(self.uri)
        if is_saved:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text.encode())

    def open(self):
        self.client.diagnostics.pop(self.uri, None)
        item = types.TextDocumentItem(self.uri, "yaml", 0, self.text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return self

    def send(self, change):
        self.version += 1
        self.client.diagnostics.pop(self.uri, None)
        id = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(id, [change]))

    def replace(self, old, new):
        start = self.text.index(old)
        span = types.Range(self.position(start), self.position(start + len(old)))
        self.text = self.text.replace(old, new, 1)
        self.send(types.TextDocumentContentChangePartial(span, new))

    def save(self):
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.id))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id))

    async def findings(self, rule=None):
        def arrived():
            found = self.client.diagnostics.get(self.uri)
            return found is not None and (not rule or rule in [each.code for each in found])

        await until(arrived)
        return list(self.client.diagnostics[self.uri])

    def position(self, offset):
        *above, line = self.text[:offset].split("\n")
        units = len(line.encode(f"{self.client.encoding}{'-le' * (self.client.encoding == 'utf-16')}", "surrogatepass"))
        return types.Position(len(above), units // (2 if self.client.encoding == "utf-16" else 1))

    def at(self, words):
        return {"text_document": self.id, "position": self.position(self.text.index(words) + 1)}

    def span(self, stretch):
        offsets = {(at.line, at.character): n for n in range(len(self.text) + 1) if (at := self.position(n))}
        return slice(*(offsets[at.line, at.character] for at in (stretch.start, stretch.end)))

    def words(self, stretch):
        return self.text[self.span(stretch)]

    def applied(self, edit):
        text = self.text
        for change in reversed(edit.changes[self.uri]):
            span = self.span(change.range)
            text = text[: span.start] + change.new_text + text[span.stop :]
        return text


def project(client, folder):
    return File(client, folder / "my tale.yaml", MAIN), File(client, folder / "parts" / "two.yaml", PART)


async def check_columns(client, folder):
    main, _ = project(client, folder)
    assert await main.open().findings() == []
    main.replace("to: cave", "to: cav")
    (finding,) = await main.findings("unknown-name")
    assert (main.words(finding.range), finding.severity) == ("cav", types.DiagnosticSeverity.Error)
    context = types.CodeActionContext([finding])
    actions = await client.text_document_code_action_async(types.CodeActionParams(main.id, finding.range, context))
    assert [action.title for action in actions] == ["Change to `cave`", "Create the state `cav`"]
    assert main.applied(actions[0].edit) == MAIN
    main.close()


async def test_findings_and_fixes_count_columns_in_utf_16(vs_code, tmp_path):
    await check_columns(vs_code, tmp_path)


async def test_findings_and_fixes_count_columns_in_utf_8(neovim, tmp_path):
    await check_columns(neovim, tmp_path)


async def test_an_included_file_finds_its_story_and_its_unsaved_text_counts(vs_code, tmp_path):
    main, part = project(vs_code, tmp_path)
    assert await part.open().findings() == []
    part.replace("cave:", "grotto:")
    assert main.words((await main.findings("unknown-name"))[0].range) == "cave"
    part.close()
    await until(lambda: not vs_code.diagnostics[main.uri])


async def test_a_file_that_changes_on_the_disk_is_read_again(vs_code, tmp_path):
    main, part = project(vs_code, tmp_path)
    await main.open().findings()
    File(vs_code, part.path.with_name("three.yaml"), "states: {cave: {ending: win}}")
    event = types.FileEvent(part.path.with_name("three.yaml").as_uri(), types.FileChangeType.Created)
    vs_code.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    await part.findings("duplicate-key")
    main.close()


async def test_an_included_file_outlives_its_story(vs_code, tmp_path):
    main, _ = project(vs_code, tmp_path)
    part = File(vs_code, tmp_path / "parts" / "names.yaml", "flags: [lit]\n").open()
    await part.findings("unused")
    main.path.unlink()
    assert await vs_code.text_document_definition_async(types.DefinitionParams(**part.at("lit"))) is None
    await until(lambda: not vs_code.diagnostics[part.uri])
    part.close()


async def test_other_yaml_is_left_alone(vs_code, tmp_path):
    texts = ["name: CI\non: [push\njobs:\n  a: {steps: []}\n", "include: [a.yaml]\nservices:\n  web: {image: x}\n", ""]
    others = [File(vs_code, tmp_path / f"{number}.yaml", text).open() for number, text in enumerate(texts)]
    for other in others:
        other.replace("", " ")
        other.save()
        assert await vs_code.text_document_completion_async(types.CompletionParams(**other.at(""))) is None
        assert await vs_code.text_document_document_symbol_async(types.DocumentSymbolParams(other.id)) is None
    others[2].replace("", "states:\n  a: {to: b}\n")
    await others[2].findings("unknown-name")
    assert not {other.uri for other in others[:2]} & vs_code.diagnostics.keys()
    others[2].replace(others[2].text, "")
    assert "empty" in (await others[2].findings())[0].message
    for other in others:
        other.close()


async def test_completion_works_in_a_file_that_does_not_parse(neovim, tmp_path):
    main, _ = project(neovim, tmp_path)
    main.text += "      - {text: [Go}}, to: \n      - {to: ca"
    at = main.open().position(len(main.text))
    found = await neovim.text_document_completion_async(types.CompletionParams(main.id, at))
    assert {item.label: main.words(item.text_edit.range) for item in found.items} == dict.fromkeys(
        ("hall", "cave", "out"), "ca"
    )
    main.close()


async def test_names_lead_to_their_definitions_uses_and_meanings(vs_code, tmp_path):
    main, part = project(vs_code, tmp_path)
    walk = File(vs_code, tmp_path / "a.walk.yaml", "story: my tale.yaml\nexpect: {if: visited(cave) or glod > 0}\n")
    main.open()
    found = await vs_code.text_document_definition_async(types.DefinitionParams(**main.at("cave")))
    assert (found.uri, found.range.start.line, part.words(found.range)) == (part.uri, 2, "cave")
    for declaration, files in ((True, [walk, main, part]), (False, [walk, main])):
        params = types.ReferenceParams(types.ReferenceContext(declaration), **main.at("cave"))
        uses = await vs_code.text_document_references_async(params)
        assert [(use.uri, file.words(use.range)) for use, file in zip(uses, files, strict=True)] == [
            (file.uri, "cave") for file in files
        ]
    for words, meaning in {
        "cave": "state cave, in Two\n\nWater drips.\n\nIt is cold.",
        "gold}": "number gold: starts as 2, has min 0 and has max 9",
        "to: cave": "to: The state to go to.",
    }.items():
        assert (await vs_code.text_document_hover_async(types.HoverParams(**main.at(words)))).contents.value == meaning
    assert walk.words((await walk.open().findings())[0].range) == "glod"
    assert await vs_code.text_document_definition_async(types.DefinitionParams(**walk.at("cave"))) == found
    walk.close()
    main.close()


async def test_the_outline_goes_by_chapter(vs_code, tmp_path):
    main, part = project(vs_code, tmp_path)
    for file, expected in ((main, {"vars": ["gold"], "One": ["hall"]}), (part, {"Two": ["cave", "out"]})):
        found = await vs_code.text_document_document_symbol_async(types.DocumentSymbolParams(file.open().id))
        assert {symbol.name: [child.name for child in symbol.children] for symbol in found} == expected
        file.close()
    assert part.words(found[0].children[0].range).endswith("to: out")


async def test_a_rename_is_made_in_unsaved_text_and_closed_files_with_their_line_ends(vs_code, tmp_path):
    main, _ = project(vs_code, tmp_path)
    before, after = sides(PART.replace("cave:", "«cave→vault»:«\n    was: cave»"))
    part = File(vs_code, tmp_path / "parts" / "two.yaml", before.replace("\n", "\r\n"))
    main.text = "\ufeffstart: cave\r\n" + MAIN.replace("\n", "\r\n")
    main.open().replace("Pay", "Pay\u2028\x85{visits(cave)}")
    ready = await vs_code.text_document_prepare_rename_async(types.PrepareRenameParams(**main.at("cave")))
    assert (main.words(ready.range), ready.placeholder) == ("cave", "cave")
    edit = await vs_code.text_document_rename_async(types.RenameParams(**main.at("cave"), new_name="vault"))
    assert (main.applied(edit), part.applied(edit)) == (main.text.replace("cave", "vault"), after.replace("\n", "\r\n"))
    with pytest.raises(JsonRpcException, match="`out` is taken"):
        await vs_code.text_document_rename_async(types.RenameParams(**main.at("cave"), new_name="out"))
    main.close()


async def test_a_save_brings_the_proof_with_its_moves_until_the_next_edit(vs_code, tmp_path):
    more = File(vs_code, tmp_path / "more.yaml", "flags: hurt")
    story = File(vs_code, tmp_path / "story.yaml", TRAP + "include: more.yaml")
    assert await story.open().findings() == []
    story.save()
    finding = next(each for each in await story.findings("dead-end") if each.code == "dead-end")
    moves = [(move.message, story.words(move.location.range)) for move in finding.related_information]
    assert moves == [("1. Descend -> `stair`", "Descend"), ("2. Jump -> `pit`", "{text: Jump, set: hurt, to: pit}")]
    assert "after 2 moves:\n  1. Descend -> `stair`\n  2. Jump -> `pit`\n" in finding.message
    more.open().close()
    vs_code.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([]))
    del vs_code.diagnostics[story.uri]
    assert finding in await story.findings()
    story.replace("Climb", "Scramble")
    assert await story.findings() == []
    story.close()


def proofs(client):
    """The server's own children that are at a proof."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_child = f"\nPPid:\t{client._server.pid}\n" in (process / "status").read_text()
            found += [int(process.name)] * (is_child and b"spawn_main" in (process / "cmdline").read_bytes())
    return found


@needs_proc
async def test_an_edit_ends_the_proof_and_its_death_does_not_end_the_server(vs_code, tmp_path):
    story = File(vs_code, tmp_path / "slow.yaml", SLOW).open()
    await until(lambda: not proofs(vs_code))
    story.save()
    (proof,) = await until(lambda: proofs(vs_code))
    story.replace("Stop", "Halt")
    await until(lambda: not os.path.exists(f"/proc/{proof}"))
    story.save()
    os.kill((await until(lambda: proofs(vs_code)))[0], signal.SIGKILL)
    await until(lambda: vs_code.messages)
    assert "The proof was stopped" in vs_code.messages.pop().message
    story.replace("Halt: out", "Halt: nowhere")
    await story.findings("unknown-name")
    story.close()


async def test_any_text_is_survived(neovim, tmp_path):
    luck = random.Random(1)
    story = File(neovim, tmp_path / "new.yaml", TRAP, is_saved=False).open()
    for _ in range(25):
        story.text = TRAP if luck.random() < 0.2 else story.text
        at = luck.randrange(len(story.text))
        junk = "".join(luck.choices(["\n", ": ", "- ", "\ud83d", "😀", "\x00", "\x0c", *"{}[]\"'#&*|\t"], k=2))
        story.text = story.text[:at] + junk + story.text[at + luck.randrange(9) :]
        story.send(types.TextDocumentContentChangeWholeDocument(story.text))
        where = {"text_document": story.id, "position": types.Position(luck.randrange(15), luck.randrange(50))}
        whole = types.Range(types.Position(0, 0), types.Position(99, 0))
        await neovim.text_document_completion_async(types.CompletionParams(**where))
        await neovim.text_document_hover_async(types.HoverParams(**where))
        await neovim.text_document_document_symbol_async(types.DocumentSymbolParams(story.id))
        await neovim.text_document_code_action_async(
            types.CodeActionParams(story.id, whole, types.CodeActionContext([]))
        )
        await story.findings()
    assert not neovim.messages
    story.close()


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 9), ("utf-16", 4), ("utf-32", 3)])
async def test_columns_are_counted_in_the_editor_s_units(encoding, column):
    source, columns = Source("", "a\x0cb\né😀\ud83dx"), Columns(encoding)
    assert columns.position(source, 7) == types.Position(1, column)
    assert [columns.offset(source, types.Position(*at)) for at in ((1, column), (0, 99), (9, 0))] == [7, 3, 8]
