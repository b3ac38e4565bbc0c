"""Progress bars. Each takes True, False, or None for only on a terminal or in a notebook."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_Task = TypeVar("_Task")


def _wanted(shown: bool | None) -> bool:
    return (sys.stderr.isatty() or "ipykernel" in sys.modules) if shown is None else bool(shown)


def with_progress(
    items: Iterable[_Task], name: str, total: int, shown: bool | None
) -> Iterable[_Task]:
    """Unless it was asked for, the bar waits until the work has taken a second."""
    if not _wanted(shown):
        return items
    from tqdm.auto import tqdm

    return tqdm(items, name, total, leave=False, delay=0 if shown else 1)


@contextmanager
def search_progress(
    name: str, seconds: float | None, shown: bool | None
) -> Iterator[Callable[[float, float], None]]:
    """A function to call with a search's value and bound, which shows them if asked to."""
    if not _wanted(shown):
        yield lambda value, bound: None
        return
    from tqdm.auto import tqdm

    layout = "{desc}: " + ("{percentage:3.0f}%|{bar}| " if seconds else "") + "{elapsed}{postfix}"
    with tqdm(
        desc=name,
        total=seconds,
        bar_format=layout,
        leave=False,
        miniters=0,
        delay=0 if shown else 1,
    ) as bar:

        def show(value: float, bound: float) -> None:
            bar.set_postfix_str(f"best {value:,.10g}, bound {bound:,.7g}", refresh=False)
            bar.update(min(bar.format_dict["elapsed"], seconds or 0) - bar.n)

        yield show
