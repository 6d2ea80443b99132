#!/usr/bin/env python3
"""Write docs/rules.md from the rules' modules. Run it after changing one."""

from pathlib import Path

from storyrunner.findings.rule_docs import rules_page
from storyrunner.support.files import write_atomically

if __name__ == "__main__":
    write_atomically(Path(__file__).resolve().parent.parent / "docs" / "rules.md", rules_page())
