"""Reading a file's text, and writing files so that a failure leaves the old ones whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]


def read_utf8(path: Path) -> bytes:
    """The file's text as UTF-8, whatever its compression and encoding."""
    import charset_normalizer
    from xopen import xopen

    with path.open("rb") as stored:
        try:
            with xopen(stored, "rb", threads=0) as stream:
                data = stream.read()
        except Exception as error:  # each decompressor has exception types of its own
            raise ValueError(
                f"{path} is cut off or damaged ({error}); download or copy it again"
            ) from error
    text = charset_normalizer.from_bytes(
        data, cp_isolation=["ascii", "utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if text is None:
        raise ValueError(f"{path} is not UTF-8, UTF-16 or Windows-1252 text; save it as CSV")
    return data if text.encoding == "ascii" else str(text).encode()


@contextmanager
def staged(directory: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `directory` only if the block succeeds."""
    directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=directory, prefix=".partial-") as scratch:
        yield Path(scratch)
        for file in sorted(Path(scratch).iterdir()):
            file.replace(directory / file.name)
