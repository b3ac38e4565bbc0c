"""The ways in which people save one comma-separated table."""

import bz2
import gzip
import lzma
import random


def separated_by(separator):
    def change(text):
        parts = text.split('"')
        parts[::2] = [part.replace(",", separator) for part in parts[::2]]
        return '"'.join(parts)

    return change


def shuffled(text):
    header, *rows = text.splitlines(keepends=True)
    return header + "".join(random.Random(0).sample(rows, len(rows)))


FORMS = {
    "clean": lambda text: text,
    "semicolons": separated_by(";"),
    "tabs": separated_by("\t"),
    "decimal commas": lambda text: separated_by(";")(text).replace(";101;", ";101,0;"),
    "float ids": lambda text: text.replace(",101,", ",101.0,", 2),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "title": lambda text: "Our data, as of 2024\n\n" + text,
    "header case and padding": lambda text: (
        " " + text[: text.index("\n")].upper().replace(",", " , ") + text[text.index("\n") :]
    ),
    "value case and padding": lambda text: text.replace(",Senate,", ", senate ,", 2).replace(
        ",Sim,", ", SIM ,", 1
    ),
    "empty rows": lambda text: text.replace("\n", "\n\n,,,,,\n  \n", 2),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "trailing separator on rows": lambda text: text.replace("\n", ",\n").replace(",\n", "\n", 1),
    "shuffled": shuffled,
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


def save(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
