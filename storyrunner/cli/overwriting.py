from typing import Any

import click

from storyrunner.support import overwriting
from storyrunner.support.overwriting import is_replaceable as is_replaceable


def check_output(*given: Any, **named: Any) -> None:
    context = click.get_current_context(silent=True)
    overwriting.check_output(*given, **{"verb": context and context.info_name, **named})
