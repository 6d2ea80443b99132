"""An install asks for a compiled library exactly where that has a wheel."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.tags import cpython_tags

from tools.wheel_hook import WHEELS, installable

PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PICTURES, FAST = "pygraphviz", "ruamel.yaml.clib"


@pytest.mark.parametrize(
    ("abi", "system", "machine", "platform", "wanted"),
    [
        ("cp311", "linux", "x86_64", "manylinux_2_28_x86_64", {PICTURES, FAST}),
        ("cp314", "linux", "aarch64", "manylinux_2_28_aarch64", {PICTURES, FAST}),
        ("cp313", "darwin", "arm64", "macosx_11_0_arm64", {PICTURES, FAST}),
        ("cp312", "win32", "AMD64", "win_amd64", {PICTURES, FAST}),
        ("cp315", "linux", "x86_64", "manylinux_2_28_x86_64", {PICTURES}),
        ("cp312", "linux", "x86_64", "musllinux_1_2_x86_64", {FAST}),
        ("cp311", "linux", "x86_64", "manylinux_2_17_x86_64", {FAST}),
        ("cp313", "win32", "ARM64", "win_arm64", set()),
        ("cp314t", "linux", "x86_64", "manylinux_2_28_x86_64", set()),
    ],
)
def test_each_system_gets_the_libraries_that_are_built_for_it(abi, system, machine, platform, wanted):
    minor = int(abi[3:5])
    markers = {"sys_platform": system, "platform_machine": machine, "python_version": f"3.{minor}"}
    kept = map(Requirement, installable(PROJECT["dependencies"], cpython_tags((3, minor), [abi], [platform])))
    names = {each.name for each in kept if not each.marker or each.marker.evaluate(markers)}
    assert names == {Requirement(each).name for each in PROJECT["dependencies"]} - WHEELS.keys() | wanted
