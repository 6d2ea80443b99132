"""Results as JSON, for scripts."""

import json
from typing import Any

from storyrunner.findings.text_format import LOG_COMMAND


def json_text(data: dict[str, Any]) -> str:
    """ASCII, and with nothing in it that a CI log would obey. The data is unchanged."""
    return LOG_COMMAND.sub(r"#\\u0023", json.dumps(data, indent=2))
