"""What the real engines did with the stories here. To add or change one:

python tools/compare_twine.py --engines FOLDER --plays 3 --clicks 6 --keep tests/twine_plays/plays STORY
"""

from pathlib import Path

from storyrunner.twine.reading.story_files import read_story
from tools.twine_plays.steps import file_name, read_plays

HERE = Path(__file__).parent


def recorded(path):
    return read_plays(HERE / "plays" / file_name(path.name, read_story([path])))
