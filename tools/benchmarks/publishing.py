"""The published page: its size, the time to write it and to open it, and a long game in Chromium."""

import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tools.benchmarks.measure import STORYRUNNER, TOOLS, YAMLLINT, Bench

_LOOP = """
vars: {laps: 0}
states:
  yard: {text: "Lap {laps}.", events: {chance: 30, text: Rain.}, options: [lane, {text: Stop, to: home}]}
  lane: {text: A lane., add: {laps: 1}, options: [yard]}
  home: {ending: win}
"""

# From the start of the navigation until the frame with the first option in it has been drawn.
_READABLE = """
window.readable = new Promise(done => new MutationObserver((_, observer) => {
  if (!document.querySelector(".option")) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => done(performance.now())));
}).observe(document, { childList: true, subtree: true }));
"""

# Each move is laid out and stored. The pause lets the browser do its own work, as it would between a reader's moves.
_PLAY = """async (moves) => {
  const times = [];
  while (moves--) {
    const start = performance.now();
    document.querySelector(".option").click();
    times.push(performance.now() - start);
    if (moves % 20 == 0) await new Promise(requestAnimationFrame);
  }
  return [times, document.querySelectorAll("*").length];
}"""


def publishing(bench: Bench) -> Iterator[tuple[str, str, str, str, str]]:
    from storyrunner.publish.page import page_script, page_style

    size = len((page_script() + page_style()).encode())
    ink = (Path(bench.inkjs[1]).parent / "node_modules" / "inkjs" / "dist" / "ink.js").stat().st_size
    yield (
        "The page's script and styles, minified",
        f"{size / 1000:.1f} kB",
        f"inkjs's runtime: {ink / 1000:.1f} kB",
        f"{size / ink:.2f} of the size",
        "60 kB, half",
    )
    book, large, small, loop = (
        bench.story("book", 5000),
        *(bench.folder / f"{n}.html" for n in ("large", "small", "loop")),
    )
    ours, lint = bench.side_by_side((*STORYRUNNER, "publish", book, "-o", large), (*YAMLLINT, book))
    ratio = f"{lint.seconds / ours.seconds:.1f}× as fast"
    yield "`publish` with its proof, book 5000", str(ours), f"yamllint: {lint}", ratio, "4×"
    loop.with_suffix(".yaml").write_text(_LOOP, encoding="utf-8")
    for story, page in ((TOOLS.parent / "stories" / "starship.yaml", small), (loop.with_suffix(".yaml"), loop)):
        bench.once((*STORYRUNNER, "publish", story, "-o", page))
    yield from _in_chromium(bench, large, small, loop)


def _in_chromium(bench: Bench, large: Path, small: Path, loop: Path) -> Iterator[tuple[str, str, str, str, str]]:
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as driver, driver.chromium.launch(executable_path=path) as browser:

        def in_a_new_profile(page: Path, *script: Any) -> Any:
            with browser.new_context(offline=True) as profile:
                profile.add_init_script(_READABLE)
                tab = profile.new_page()
                tab.goto(page.as_uri())
                return tab.evaluate(*script)

        rounds = [[in_a_new_profile(page, "readable") for page in (large, small)] for _ in range(2 * bench.repeats)]
        times, elements = in_a_new_profile(loop, _PLAY, 5500)
    ours, peer = map(statistics.median, zip(*rounds, strict=True))
    ratio = f"{ours / peer:.1f}× the time"
    yield "Book 5000 readable in Chromium", f"{ours:.0f} ms", f"`starship`: {peer:.0f} ms", ratio, "at most 2×"
    early, late = statistics.mean(times[200:700]), statistics.mean(times[5000:])
    yield (
        "A move in the page, after 5,000",
        f"{late:.1f} ms, {elements} elements",
        f"after 200: {early:.1f} ms",
        f"{late / early:.1f}× the time",
        "no slowing",
    )
