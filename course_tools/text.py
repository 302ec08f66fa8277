"""Users' text stays text, in a terminal and in a spreadsheet."""

import re

import typer

FORMULA = re.compile(r"\s*[-=+@\uff0b\uff0d\uff1d\uff20]|[\t\r\n]")
# Excel would drop leading zeros, round a long number, or see a date.
ALTERED = re.compile(r"0\d+|\d{12,}|\d+([-./:Ee]\d+)+")


def as_text(name: str) -> str:
    return f"'{name}" if FORMULA.match(name) or ALTERED.fullmatch(name) else name


def one_line(text: str) -> str:
    """A file's name must not start a line of its own or steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(text: str) -> None:
    typer.echo(one_line(text), file=typer.get_text_stream("stdout", errors="backslashreplace"))
