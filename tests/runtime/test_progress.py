"""What a terminal is told of long work."""

import io

from rich.console import Console

from colldb.cli.bar import Bar
from colldb.runtime import progress


class Watched:
    def __init__(self):
        self.now = 0
        self.bar = Bar(lambda: self.now)

    def at(self, seconds):
        self.now = seconds
        console = Console(file=io.StringIO(), width=100)
        console.print(self.bar.get_renderable())
        return " ".join(console.file.getvalue().replace("━", "").replace("╸", "").split())


def test_the_bar_tells_the_share_and_the_time_left():
    watched = Watched()
    with watched.bar.showing("Working", None):
        assert watched.at(0.1) == ""
        assert watched.at(10) == "Working 0:00:10 so far"
        with watched.bar.showing("Counting [pairs]", 8) as advance:
            assert watched.at(10.1) == "Working 0:00:10 so far"
            assert watched.at(1210) == "Counting [pairs] 0%, 0:20:00 so far -:--:-- left"
            advance(2)
            assert watched.at(1300) == "Counting [pairs] 25%, 0:21:30 so far 1:00:00 left"
        assert watched.at(5000) == "Working 1:23:20 so far"
    assert watched.at(5001) == ""


def test_a_stage_is_shown_only_in_a_task_and_ends_with_it():
    watched = Watched()
    before = progress.display.set(watched.bar.showing)
    try:
        alone = progress.stage("Searching", "abcd")
        assert (next(alone), watched.at(1)) == ("a", "")
        with progress.task("Working"):
            unfinished = progress.stage("Searching", "abcd")
            assert next(unfinished) == "a"
            assert watched.at(2).startswith("Searching 0%, 0:00:01 so far")
            next(unfinished)
            assert watched.at(3) == "Searching 25%, 0:00:02 so far 0:00:03 left"
        assert watched.at(4) == ""
    finally:
        progress.display.reset(before)
