"""A window, from the options that describe it."""

from typing import NamedTuple

from colldb.errors import UsageError
from colldb.options import Windows


class Window(NamedTuple):
    left: int
    right: int
    min_distance: int = 1

    @property
    def is_symmetric(self) -> bool:
        return self.left == self.right

    @property
    def reach(self) -> int:
        return max(self.left, self.right)

    def __str__(self) -> str:
        if self == ADJACENT:
            return "adjacent pairs"
        apart = f", distance {self.min_distance} or more" if self.min_distance > 1 else ""
        return f"window {self.left} left, {self.right} right{apart}"


ADJACENT = Window(0, 1)
NEAR = Window(2, 2)
WIDE = Window(5, 5)


def window_of(options: Windows, default: Window) -> Window:
    left, right = default.left, default.right
    if any(side is not None for side in (options.window, options.left, options.right)):
        left = (options.window or 0) if options.left is None else options.left
        right = (options.window or 0) if options.right is None else options.right
    window = Window(left, right, options.min_distance or 1)
    if window.reach == 0:
        raise UsageError("The window is empty: --left or --right must be 1 or more.")
    if window.reach < window.min_distance:
        raise UsageError(
            f"The window is empty: --min-distance {window.min_distance} lies beyond its "
            f"{window.reach} words. Widen it, as with --window {window.min_distance}."
        )
    return window
