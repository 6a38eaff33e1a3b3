"""In the book, C inside a cell's Python is coloured as C."""

from importlib import import_module

import pytest
from pygments.token import Error, Keyword

from tests.tools import ROOT


@pytest.mark.parametrize(
    ("cell", "is_c"),
    [
        ('source = """\nstruct S { int a; };\n"""', True),
        ('source = "struct S { int a; };"', True),
        ("source = 'extern \"C\" int f(int a) { return a; }'", True),
        ('source = "int f(int a) { return a; }\\n"', True),
        ("%%llvm layout\nstruct S { int a; };", True),
        ('hint = "Write one such as `struct S { int a; };`."', False),
        ('name = "int"', False),
    ],
)
def test_c_in_a_string(monkeypatch, cell, is_c):
    monkeypatch.syspath_prepend(ROOT / "book" / "_ext")
    tokens = list(import_module("irlab_book").LessonLexer().get_tokens(cell))
    assert "".join(value for _, value in tokens) == f"{cell}\n"
    assert ((Keyword.Type, "int") in tokens) == is_c
    assert Error not in dict(tokens)
