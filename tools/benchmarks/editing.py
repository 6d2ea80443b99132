"""The language server, timed from the editor's side of its pipes."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tools.benchmarks.measure import STORYRUNNER, Bench

EDITS = 1000


class Editor:
    """It sends the whole text with each edit, which is the slower way."""

    def __init__(self, story: Path) -> None:
        self.server = subprocess.Popen([*STORYRUNNER, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.document = {"uri": story.as_uri(), "version": 0}
        self.send("initialize", {"capabilities": {}}, id=0)
        self.receive()
        opened = self.document | {"languageId": "yaml", "text": story.read_text(encoding="utf-8")}
        self.send("textDocument/didOpen", {"textDocument": opened})
        self.receive()

    def send(self, method: str, params: Any, **id: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **id}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> Any:
        length = int(self.server.stdout.readline().split()[1])
        while self.server.stdout.readline().strip():
            pass
        return json.loads(self.server.stdout.read(length))

    def edit(self, text: str) -> None:
        self.document["version"] += 1
        self.send("textDocument/didChange", {"textDocument": self.document, "contentChanges": [{"text": text}]})

    @property
    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.server.pid)])) / 1024


def editing(bench: Bench, edits: int = EDITS) -> Iterator[tuple[str, str, str, str, str]]:
    book = bench.story("book", 1000)
    editor, text = Editor(book), book.read_text(encoding="utf-8")
    cut = text.index("\n", text.rindex("to: "))
    line, begun = text.count("\n", 0, cut), text[text.rindex("\n", 0, cut) + 1 : cut]
    cursor = {"textDocument": editor.document, "position": {"line": line, "character": len(begun)}}
    findings, completions, sizes, checks = [], [], [], []
    for number in range(edits):
        start = time.perf_counter()
        editor.edit(f"{text[:cut]}x{number}{text[cut:]}")
        if asks := number % 2:
            editor.send("textDocument/completion", cursor, id=number)
        for _ in range(1 + asks):
            answer, taken = editor.receive(), time.perf_counter() - start
            if "id" in answer:
                assert len(answer["result"]["items"]) >= 1000
                completions.append(taken)
            else:
                assert f"x{number}" in json.dumps(answer["params"]["diagnostics"])
                findings += [taken] * (not asks)
        sizes.append(editor.megabytes)
        if number % 50 == 0:
            checks.append(bench.once((*STORYRUNNER, "check", "--quick", book)).seconds)
    editor.server.communicate()
    quick = statistics.median(checks)
    for work, times, target in (("Findings", findings, "at most 1×"), ("Completion", completions, "at most 0.33×")):
        median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        ours, ratio = f"{median:.3f} s; 95% within {slow:.3f} s", f"{median / quick:.2f}× the time"
        yield f"{work} after an edit, book 1000", ours, f"`check --quick`: {quick:.2f} s", ratio, target
    early, late = max(sizes[:100]), max(sizes[-100:])
    ours, peer = f"last 100: {late:.0f} MB", f"first 100: {early:.0f} MB"
    yield f"The server's memory over {edits:,} edits", ours, peer, f"{late / early:.2f}× the memory", "flat"
