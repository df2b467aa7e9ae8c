"""Credits what ran at import time, such as a module's constants, to the tests that use it.

Such code runs once, outside any test. A test is taken to use a statement of a module or class when
a line that it ran, or another statement that it uses, mentions a name that the statement defines.
"""

from __future__ import annotations

import ast
import functools
import re
import tokenize
from collections.abc import Iterator
from typing import NamedTuple

from hotline_tracing import Arcs

WORD = re.compile(r"[^\W\d]\w*")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Statement(NamedTuple):
    path: str
    first: int
    last: int


def defined_names(node: ast.AST) -> Iterator[str]:
    """The names that it binds, or whose values it changes, as `TABLE.update(...)` does."""
    for part in ast.walk(node):
        if isinstance(part, ast.alias):
            yield part.asname or part.name.partition(".")[0]
        elif isinstance(part, ast.Expr) and isinstance(part.value, ast.Call):
            yield from base_name(part.value.func)
        elif isinstance(getattr(part, "ctx", None), ast.Store):
            yield from base_name(part)


def base_name(node: ast.AST) -> Iterator[str]:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    if isinstance(node, ast.Name):
        yield node.id


class Imports:
    def __init__(self) -> None:
        self.ran: dict[str, set[int]] = {}
        self.text: dict[str, list[str]] = {}
        self.by_name: dict[str, list[Statement]] = {}
        self.by_line: dict[str, dict[int, Statement]] = {}  # a function, for each line of it
        self.credit_of_line = functools.lru_cache(maxsize=None)(self.find_credit)

    def add(self, arcs: Arcs) -> None:
        """Takes in what ran outside any test."""
        for path, file_arcs in arcs.items():
            self.ran.setdefault(path, set()).update(n for arc in file_arcs for n in arc if n > 0)
            self.read(path)
        if arcs:
            self.credit_of_line.cache_clear()

    def read(self, path: str) -> None:
        if path in self.text:
            return
        self.text[path], self.by_line[path] = [], {}
        try:
            with tokenize.open(path) as file:
                source = file.read()
            self.text[path] = source.split("\n")
            # Tests are not ranked, and parsing them would take longer than the product's code.
            if not re.search(r"^\s*def test", source, re.MULTILINE):
                self.index(path, ast.parse(source).body)
        except (OSError, SyntaxError, ValueError, RecursionError):
            pass

    def index(self, path: str, body: list[ast.stmt]) -> None:
        for node in body:
            first = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", ()))])
            statement = Statement(path, first, node.end_lineno or first)
            if isinstance(node, ast.ClassDef):
                statement = statement._replace(last=max(node.lineno, node.body[0].lineno - 1))
                self.index(path, node.body)
            elif isinstance(node, FUNCTIONS):
                self.by_line[path].update(
                    dict.fromkeys(range(first, statement.last + 1), statement)
                )
            names = (
                [node.name] if isinstance(node, (ast.ClassDef, *FUNCTIONS)) else defined_names(node)
            )
            for name in set(names):
                self.by_name.setdefault(name, []).append(statement)

    def mentioned(self, path: str, line: int) -> Iterator[Statement]:
        """A name that the file itself defines hides the same name in other files, unless it follows
        a dot, or the statement is an import."""
        text = self.text[path][line - 1] if line <= len(self.text[path]) else ""
        for match in WORD.finditer(text):
            everywhere = self.by_name.get(match[0], ())
            own = [statement for statement in everywhere if statement.path == path]
            is_foreign = text[match.start() - 1 : match.start()] == "." or "import " in text
            yield from own if own and not is_foreign and not self.is_import(own[0]) else everywhere

    def is_import(self, statement: Statement) -> bool:
        return "import " in self.text[statement.path][statement.first - 1]

    def find_credit(self, path: str, line: int) -> frozenset[tuple[str, int]]:
        self.read(path)
        waiting = list(self.mentioned(path, line))
        if line in self.by_line[path]:
            waiting.append(self.by_line[path][line]._replace(last=0))
        seen, credit = set(waiting), set()
        while waiting:
            statement = waiting.pop()
            for number in self.lines_of(statement):
                credit.add((statement.path, number))
                more = set(self.mentioned(statement.path, number)) - seen
                seen |= more
                waiting += more
        return frozenset(credit)

    def lines_of(self, statement: Statement) -> Iterator[int]:
        ran = self.ran.get(statement.path, ())
        # A function's own lines bring only its head: decorators and default values.
        for number in range(
            statement.first, (statement.last or len(self.text[statement.path])) + 1
        ):
            if number in ran:
                yield number
            if not statement.last and self.text[statement.path][number - 1].rstrip().endswith(":"):
                return

    def credit(self, arcs: Arcs) -> dict[str, list[int]]:
        credits = {
            self.credit_of_line(path, line)
            for path, file_arcs in arcs.items()
            for line in {arc[1] for arc in file_arcs}
            if line > 0
        }
        lines: dict[str, list[int]] = {}
        for path, line in frozenset().union(*credits):
            lines.setdefault(path, []).append(line)
        return lines
