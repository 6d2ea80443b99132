"""The requests that the language server answers."""

import os
from collections.abc import Iterator
from typing import NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from storyrunner.editor.actions import actions_for
from storyrunner.editor.completion import Known, suggestions
from storyrunner.editor.hover import description, key_meaning
from storyrunner.editor.index import Index, Symbol, spells
from storyrunner.editor.outline import Heading, outline
from storyrunner.editor.renaming import check_renamable, plan_rename
from storyrunner.editor.server import StoryServer
from storyrunner.editor.spelling import exact
from storyrunner.findings.finding import StoryError
from storyrunner.support.places import Place
from storyrunner.support.problems import Problem, file_problem
from storyrunner.support.words import printable, shorten

_ITEM_KINDS = {
    "key": types.CompletionItemKind.Property,
    "word": types.CompletionItemKind.Keyword,
    "function": types.CompletionItemKind.Function,
    "name": types.CompletionItemKind.Reference,
}
_SYMBOL_KINDS = {
    "": types.SymbolKind.Module,
    "states": types.SymbolKind.Class,
    "events": types.SymbolKind.Event,
    "flags": types.SymbolKind.Boolean,
    "vars": types.SymbolKind.Variable,
    "formulas": types.SymbolKind.Function,
}
At = types.HoverParams | types.DefinitionParams | types.ReferenceParams | types.RenameParams | types.PrepareRenameParams


def create_server(seconds: float, megabytes: int) -> StoryServer:
    """The budget is that of each proof."""
    server = StoryServer(seconds, megabytes)
    quick_fixes = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    for method, handler, options in (
        (types.INITIALIZED, _watch_files, None),
        (types.TEXT_DOCUMENT_DID_SAVE, lambda ls, params: ls.saved(params.text_document.uri), None),
        (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, lambda ls, params: ls.changed_on_disk(), None),
        (types.TEXT_DOCUMENT_COMPLETION, _complete, types.CompletionOptions(trigger_characters=["{", "(", "["])),
        (types.TEXT_DOCUMENT_HOVER, _hover, None),
        (types.TEXT_DOCUMENT_DEFINITION, _definition, None),
        (types.TEXT_DOCUMENT_REFERENCES, _references, None),
        (types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, _outline, None),
        (types.TEXT_DOCUMENT_CODE_ACTION, _quick_fixes, quick_fixes),
        (types.TEXT_DOCUMENT_PREPARE_RENAME, _prepare_rename, None),
        (types.TEXT_DOCUMENT_RENAME, _rename, None),
    ):
        server.feature(method, options)(handler)
    return server


def _watch_files(ls: StoryServer, params: types.InitializedParams) -> None:
    if ls.supports("workspace.did_change_watched_files.dynamic_registration"):
        watchers = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*.{yaml,yml,json,po}")])
        watching = types.Registration("stories", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watchers)
        ls.client_register_capability(types.RegistrationParams([watching]))


def _complete(ls: StoryServer, params: types.CompletionParams) -> types.CompletionList | None:
    """Once the story has been read, it never waits for that again."""
    if not (buffer := ls.buffer(params.text_document.uri)) or not buffer.is_ours:
        return None
    story = buffer.stories[0] if buffer.stories else None
    if story and not story.was_read:
        with ls.files.unsaved():
            ls.files.refresh()
    known = Known([*story.texts(ls.files.buffers)], story.last_model) if story else Known([], None)
    offset, items, ranges = ls.offset(buffer, params.position), [], {}
    for label, kind, detail, start, text in suggestions(buffer.source.text, offset, buffer.kind, known):
        if start not in ranges:
            ranges[start] = ls.range(
                Place(buffer.source, max(start, buffer.source.text.rfind("\n", 0, offset) + 1), offset)
            )
        item = types.CompletionItem(printable(label), kind=_ITEM_KINDS[kind], detail=detail or None)
        item.text_edit = types.TextEdit(ranges[start], text)
        # An editor matches what has been typed, with its quote, against this.
        item.filter_text = text if buffer.source.text.startswith(("'", '"', "\\"), start, offset) else None
        items.append(item)
    return types.CompletionList(is_incomplete=False, items=items)


def _named(ls: StoryServer, params: At) -> tuple[Index, Symbol, Place] | None:
    """The name at the position, if the story defines it."""
    if not (buffer := ls.buffer(params.text_document.uri)) or not buffer.stories:
        return None
    story = buffer.stories[0]
    found = story.index.at(story.name_of(buffer.path), ls.offset(buffer, params.position), ls.files.walk(buffer))
    return (story.index, *found) if found and found[0] in story.index.definitions else None


def _hover(ls: StoryServer, params: types.HoverParams) -> types.Hover | None:
    """In plain text, since a story's words are not to be read as Markdown."""
    if not (buffer := ls.buffer(params.text_document.uri)) or not buffer.is_ours:
        return None
    with ls.reading():
        named = _named(ls, params)
    if named and named[0].model:
        words, place = description(named[0].model, named[1]), named[2]
    elif meaning := key_meaning(buffer.source.text, ls.offset(buffer, params.position), buffer.kind):
        words, place = meaning[0], Place(buffer.source, *meaning[1:])
    else:
        return None
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, printable(words)), ls.range(place))


def _definition(ls: StoryServer, params: types.DefinitionParams) -> types.Location | None:
    with ls.reading():
        named = _named(ls, params)
    return named and ls.location(exact(named[0].definitions[named[1]]))


def _references(ls: StoryServer, params: types.ReferenceParams) -> list[types.Location] | None:
    with ls.reading():
        if not (named := _named(ls, params)):
            return None
        index, symbol, _ = named
        places: list[Place] = [*index.uses(symbol, index.walks(ls.workspace.root_path))]
    if params.context.include_declaration and spells(index.definitions[symbol], symbol):
        places.append(index.definitions[symbol])
    distinct = {(place.source.name, place.start): place for place in map(exact, places)}
    return [ls.location(distinct[key]) for key in sorted(distinct)]


def _outline(
    ls: StoryServer, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
    if not (buffer := ls.buffer(params.text_document.uri)) or not buffer.stories:
        return None
    with ls.reading():
        headings = [*outline(buffer.stories[0].index, buffer.stories[0].name_of(buffer.path))]
    if ls.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [_nested(ls, heading) for heading in headings]
    return [symbol for heading in headings for symbol in _flat(ls, heading, None)]


def _title(heading: Heading) -> tuple[str, types.SymbolKind]:
    return printable(shorten(heading.name, 200)) or '""', _SYMBOL_KINDS.get(heading.section, types.SymbolKind.Object)


def _nested(ls: StoryServer, heading: Heading) -> types.DocumentSymbol:
    children, detail = [_nested(ls, child) for child in heading.children], printable(heading.detail)
    whole, id = ls.range(heading.whole), ls.range(heading.id)
    return types.DocumentSymbol(*_title(heading), whole, id, detail or None, children=children or None)


def _flat(ls: StoryServer, heading: Heading, around: str | None) -> Iterator[types.SymbolInformation]:
    yield types.SymbolInformation(ls.location(heading.whole), *_title(heading), container_name=around)
    for child in heading.children:
        yield from _flat(ls, child, _title(heading)[0])


def _quick_fixes(ls: StoryServer, params: types.CodeActionParams) -> list[types.CodeAction] | None:
    if not (buffer := ls.buffer(params.text_document.uri)) or not buffer.is_ours:
        return None
    actions = {}
    with ls.reading():
        for finding, story in ls.files.findings():
            is_near = params.range.start.line < finding.line <= params.range.end.line + 1
            if not is_near or os.path.realpath(finding.file) != buffer.path:
                continue
            for title, edits, is_preferred in actions_for(finding, story.index if story else None):
                actions[title, finding.place.start] = types.CodeAction(
                    printable(title),
                    types.CodeActionKind.QuickFix,
                    [ls.diagnostic(finding, story)],
                    is_preferred,
                    edit=ls.workspace_edit([edits]),
                )
    return list(actions.values())


def _refuse(problem: Problem) -> NoReturn:
    raise JsonRpcException(printable(f"{problem.message} {problem.help}"), types.LSPErrorCodes.RequestFailed)


def _prepare_rename(ls: StoryServer, params: types.PrepareRenameParams) -> types.PrepareRenameResult | None:
    with ls.reading():
        if not (named := _named(ls, params)):
            return None
    try:
        check_renamable(*named[:2])
    except Problem as problem:
        _refuse(problem)
    return types.PrepareRenamePlaceholder(ls.range(named[2]), named[1].name)


def _rename(ls: StoryServer, params: types.RenameParams) -> types.WorkspaceEdit | None:
    with ls.reading():
        if not (named := _named(ls, params)):
            return None
        try:
            plan = plan_rename(*named[:2], params.new_name, ls.workspace.root_path)
        except Problem as problem:
            _refuse(problem)
        except StoryError as error:
            _refuse(Problem(f"{error.findings[0].place} cannot be read.", error.findings[0].message))
        except OSError as error:
            _refuse(file_problem(error))
    if plan.notes:
        ls.window_show_message(types.ShowMessageParams(types.MessageType.Info, printable(" ".join(plan.notes))))
    return ls.workspace_edit(plan.files.values())
