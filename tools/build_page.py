#!/usr/bin/env python3
"""Join and minify the published page's scripts and styles, with esbuild. Run it after editing them. It needs Node.js.

What it writes is committed, so that writers need no Node.js, and publish the very bytes that were tested.
"""

import hashlib
import shutil
import subprocess
from pathlib import Path

WEB = Path(__file__).resolve().parent.parent / "storyrunner" / "publish" / "web"
BUILT = WEB / "built"
ESBUILD = ("--yes", "esbuild@0.28.2", "--minify", "--charset=utf8")

# A constant has to be defined before another file uses it at its top level.
_RUNTIME = "numbers strings situation messages text describe menu interpreter matching saves typing game api"
_PAGE = "dom shelf sound transcript controls saves menu reader"


def joined(folder: str, names: str) -> str:
    return "".join((WEB / folder / f"{name}.js").read_text(encoding="utf-8") for name in names.split())


def sources() -> dict[str, str]:
    """By the name of the file that each is built into."""
    return {
        "runtime.js": f'const storyrunner = (() => {{"use strict";\n{joined("runtime", _RUNTIME)}return runtime}})();',
        "page.js": f'(() => {{"use strict";\n{joined("page", _PAGE)}}})();',
        "page.css": (WEB / "page" / "page.css").read_text(encoding="utf-8"),
    }


def digest() -> str:
    """Of the sources and of what was built from them, so that an edit to either shows."""
    texts = [source + (BUILT / name).read_text(encoding="utf-8") for name, source in sources().items()]
    return hashlib.sha256("".join(texts).encode()).hexdigest() + "\n"


if __name__ == "__main__":
    for name, source in sources().items():
        command = [shutil.which("npx") or "npx", *ESBUILD, f"--loader={name.rpartition('.')[2]}"]
        built = subprocess.run(command, input=source.encode(), stdout=subprocess.PIPE, check=True).stdout
        (BUILT / name).write_bytes(built)
        print(f"{name}: {len(built):,} bytes")
    (BUILT / "digest.txt").write_bytes(digest().encode())
