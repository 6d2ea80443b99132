from storyrunner.support.workers import Crash as Crash
from storyrunner.support.workers import in_parallel as in_parallel
