from pathlib import Path

from storyrunner.support.files import files_under, names_in


def test_hidden_files_and_installed_packages_are_not_listed(tmp_path):
    for name in ("b", "a/z", ".hidden", ".git/x", "node_modules/x", "env/pyvenv.cfg", "env/lib/x"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert [Path(path).relative_to(tmp_path).as_posix() for path in files_under(tmp_path)] == ["b", "a/z"]


def test_a_folder_that_cannot_be_listed_has_no_names(tmp_path):
    assert names_in(str(tmp_path / "missing")) == names_in("a\0b") == []
