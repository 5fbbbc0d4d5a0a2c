"""Override a method on one matplotlib object.

Why: matplotlib has no signal for "the user called this setter", and the objects that we need to
watch (a user's Axes and its Axis objects) are created by matplotlib, so we cannot subclass them.

The overrides are instances of a module-level class rather than closures, so that a figure can
still be pickled. The functions passed in must be picklable too.
"""

from collections.abc import Callable
from functools import partial
from typing import Any


class _Override:
    """A callable that stands in for a bound method."""

    def __init__(self, owner: object, name: str, function: Callable[..., Any]) -> None:
        self._owner, self._name, self._function = owner, name, function

    @property
    def __wrapped__(self) -> Any:
        # Lets inspect.signature, and so plt.setp and help(), see the original method.
        return getattr(type(self._owner), self._name).__get__(self._owner)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)


def replace_method(owner: object, name: str, function: Callable[..., Any]) -> None:
    """Make ``owner.<name>(...)`` call ``function(...)``, without `owner` as an argument."""
    setattr(owner, name, _Override(owner, name, function))


def after_call(owner: object, name: str, callback: Callable[..., object]) -> None:
    """Call `callback` with the same arguments after each successful ``owner.<name>(...)``."""
    method = vars(owner).get(name) or partial(_call_original, owner, name)
    replace_method(owner, name, partial(_call_both, method, callback))


def restore_methods(owner: object, *names: str) -> None:
    """Remove any overrides of these methods."""
    for name in names:
        vars(owner).pop(name, None)


def restore_all_methods(owner: object) -> None:
    """Remove every override that this module has put on `owner`."""
    names = [name for name, value in vars(owner).items() if isinstance(value, _Override)]
    restore_methods(owner, *names)


def _call_original(owner: object, name: str, /, *args: Any, **kwargs: Any) -> Any:
    return getattr(type(owner), name)(owner, *args, **kwargs)


def _call_both(
    method: Callable[..., Any], callback: Callable[..., object], /, *args: Any, **kwargs: Any
) -> Any:
    result = method(*args, **kwargs)
    callback(*args, **kwargs)
    return result
