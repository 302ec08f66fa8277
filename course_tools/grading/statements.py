"""Cut code into top-level statements, and see which names each one makes and needs."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from IPython.core.inputtransformer2 import TransformerManager

PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
CONTINUATION = re.compile(r"\s|$|#|[)\]}]|(else|elif|except|finally)\b")
LONGEST_STATEMENT = 30  # Unindented lines, such as those of a long string.

Kind = Literal["definition", "stub", "import", "import all", "other"]


@dataclass(frozen=True)
class Statement:
    code: str
    kind: Kind
    binds: frozenset[str]
    uses: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()  # In place. A definition does so only when called.
    calls: str = ""  # The function, if the statement is only a call.


def parse(source: str) -> ast.Module | None:
    """Parse as IPython would, magics and all. Return None for a syntax error."""
    source = re.sub(r"\A\s*%%(time|capture)\b.*\n", "", source)
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source)
        except PARSE_ERRORS:
            pass
        try:
            return ast.parse(TransformerManager().transform_cell(source))  # type: ignore[no-untyped-call]
        except Exception:  # IPython's tokenizer fails in many ways on text that is not code.
            return None


def statements_in(source: str) -> list[Statement]:
    if tree := parse(source):
        return list(_described(tree))
    # A syntax error spoils its own statement, not its neighbours in the cell.
    blocks: list[str] = []
    for line in source.splitlines(keepends=True):
        if blocks and CONTINUATION.match(line):
            blocks[-1] += line
        else:
            blocks.append(line)
    statements: list[Statement] = []
    start = 0
    while start < len(blocks):
        for end in range(start + 1, min(start + LONGEST_STATEMENT, len(blocks)) + 1):
            if tree := _plain_python("".join(blocks[start:end])):
                statements += _described(tree)
                start = end
                break
        else:
            statements.append(_broken(blocks[start]))
            start += 1
    return statements


def _plain_python(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except PARSE_ERRORS:
        return None


def _broken(code: str) -> Statement:
    """Running it gives the student Python's own message."""
    return Statement(code, "definition", frozenset(re.findall(r"^\s*def (\w+)", code, re.M)[:1]))


def _described(tree: ast.Module) -> Iterator[Statement]:
    for node in tree.body:
        if isinstance(node, ast.Delete):  # Tidying up must not take an answer's helper away.
            continue
        try:
            code = ast.unparse(node)
        except PARSE_ERRORS:
            continue
        try:
            with warnings.catch_warnings(action="ignore"):
                table = symtable.symtable(code, "cell", "exec")
        except PARSE_ERRORS:
            yield _broken(code)
            continue
        outer, inner = table.get_symbols(), list(_globals_within(table))
        binds = {s.get_name() for s in outer if s.is_assigned() or s.is_imported()}
        uses = {s.get_name() for s in [*outer, *inner] if s.is_referenced()}
        changes = (_changed_in(node) & uses) | {s.get_name() for s in inner if s.is_assigned()}
        calls = ""
        match node:
            case ast.Expr(ast.Call(ast.Name(name))):
                calls = name
        yield Statement(
            code, _kind(node), frozenset(binds), frozenset(uses), frozenset(changes), calls
        )


def _globals_within(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from (symbol for symbol in child.get_symbols() if symbol.is_global())
        yield from _globals_within(child)


def _changed_in(statement: ast.stmt) -> set[str]:
    """The `x` of `x[0] = 1`, `x.a = 1` and `x.fit()`."""
    names = set()
    for node in ast.walk(statement):
        match node:
            case (
                ast.Subscript(value=target, ctx=ast.Store())
                | ast.Attribute(value=target, ctx=ast.Store())
                | ast.Call(ast.Attribute(value=target))
            ):
                while isinstance(target, ast.Subscript | ast.Attribute):
                    target = target.value
                if isinstance(target, ast.Name):
                    names.add(target.id)
    return names


def _kind(node: ast.stmt) -> Kind:
    match node:
        case ast.FunctionDef(body=[ast.Raise() as only] | [ast.Expr(), ast.Raise() as only]):
            return "stub" if "NotImplementedError" in ast.unparse(only) else "definition"
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return "definition"
        case ast.ImportFrom(names=[ast.alias("*")]) | ast.ImportFrom("__future__"):
            return "import all"
        case ast.Import() | ast.ImportFrom():
            return "import"
    return "other"
