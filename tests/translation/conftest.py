from tests.cli.conftest import command, write  # noqa: F401
from tests.playing import ferry, sit  # noqa: F401
