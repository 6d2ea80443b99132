"""A hook for hatchling, so that storyrunner installs where one of its two optional libraries has no wheel.

The markers in pyproject.toml cannot tell musl, an old glibc or a free-threaded Python. storyrunner is built on the
system that it is installed on, so this hook can: it takes the library out, where pip would try to compile it.
"""

import re
from collections.abc import Iterable

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.requirements import Requirement
from packaging.tags import Tag, sys_tags

# Part of the tag of each of its wheels. The markers see to the rest.
WHEELS = {"pygraphviz": r"-abi3-(manylinux_2_28_|macosx_11_0_|win_amd64)", "ruamel.yaml.clib": r"-cp3\d+-"}


def installable(dependencies: list[str], tags: Iterable[Tag]) -> list[str]:
    accepted = " ".join(map(str, tags))
    return [each for each in dependencies if re.search(WHEELS.get(Requirement(each).name, ""), accepted)]


class Hook(MetadataHookInterface):
    def update(self, metadata: dict) -> None:
        metadata["dependencies"] = installable(metadata["dependencies"], sys_tags())
