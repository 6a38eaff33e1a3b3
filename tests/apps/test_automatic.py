"""`irlab FILE` picks the command."""

import io
import json
import sys

import pytest

from irlab.apps.automatic import command_for
from irlab.apps.cli import main
from irlab.ir.c_source import CSource, c_or_text

STORE = "%T = type { i8, i32 }\ndefine void @main(ptr %p) {\n  store i32 7, ptr %p\n  ret void\n}"


@pytest.mark.parametrize(
    ("text", "words", "command"),
    [
        (STORE, "", "explain"),
        (STORE, "--target avr --function main", "explain"),
        (STORE, "i32:1,2", "trace"),
        (STORE, "--call main", "trace"),
        (STORE, "--at 4", "layout"),
        (STORE, "--timeout 1 -O2", "explain"),
        (STORE, "-O1", "opt"),
        (STORE, "--watch store", "passes"),
        ("long f(int a, double b);", "", "abi"),
        ("struct P { int x; }; int f(struct P p);", "", "layout"),
        ("int f(int *p) { return p[1]; }", "-O1", "clang"),
        ("int f(int *p) { return p[1]; }", "--watch load", "passes"),
        ("Why does `%q = getelementptr i8, ptr %p, i64 1` move by 1?", "", "explain"),
        (f"dt = np.dtype([('a', 'i4')]) gives\n{STORE}", "", "explain"),
        ("%x = add i32 %a, 1", "", "explain"),
        ("%A = type { i8 }\n%B = type { i16 }", "", "layout"),
        ("%A = type { int }", "", "layout"),
        ("i8, i32", "", "layout"),
        ("u1,f8", "", "dtype"),
        ("struct S { char a; };\nx = np.zeros(3, dtype=[('a', 'i1')])", "", "dtype"),
        ("%1 = fir.load %0 : !fir.ref<!fir.array<10xi32>>", "", "explain"),
        ('%0 = "gpu.shuffle"(%v) : (i32) -> vector<4xf32>', "", "explain"),
        ("'i8,i4'", "", "dtype"),
        ("import numpy as np\ndt = np.dtype('u1,f8')", "", "dtype"),
        ("x = np.zeros(3, dtype=[('a', 'i4')])", "--align", "dtype"),
        ("memref.store %v, %m[%i] : memref<4xf32>", "", "memref"),
        ("How do I define a memref<?xf32>?", "", "memref"),
        ("!llvm.struct<(ptr, i64)>", "", "layout"),
        ("// was memref<4xf32>\n%v = llvm.load %p : !llvm.ptr -> f32", "", "explain"),
        ("llvm.func @f(%n: i32) -> i32 { llvm.return %n : i32 }", "3", "trace"),
    ],
)
def test_the_command_fits_the_text_and_the_options(text, words, command):
    assert command_for(text, words.split(), in_terminal=False) == command


@pytest.mark.parametrize(("text", "command"), [(STORE, "explain"), ("{ i8, i16 }", "layout")])
def test_a_file_gets_that_commands_answer_and_is_told_which(text, command, tmp_path, capsys):
    (file := tmp_path / "question").write_text(text)
    main([command, str(file), "--target", "avr"])
    expected = capsys.readouterr().out
    assert main([str(file), "--target", "avr"]) == 0
    out, err = capsys.readouterr()
    assert (out, f"`irlab {command}`" in err) == (expected, True)


@pytest.mark.parametrize("words", [["-", "i8:1,2", "--json"], ["--json", "-", "i8:1,2"]])
def test_standard_input_is_traced_with_its_arguments(words, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(STORE.encode())))
    assert main(words) == 1
    data = json.loads(capsys.readouterr().out)
    assert (data["command"], data["fault"]["code"]) == ("trace", "out-of-bounds")


@pytest.mark.parametrize("words", ["explian x.ll", "tests", "--version", "--json layout i8"])
def test_a_mistyped_command_is_a_wrong_call(words, capsys):
    assert main(words.split()) == 2
    assert "there is no command" in "".join(capsys.readouterr())


def test_a_missing_file_is_named(capsys):
    assert main(["missing.ll"]) == 1
    assert "no such file" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "is_c"),
    [
        ("Mine is struct S { char a; int b; }; so is it <{ i8, i32 }>?", False),
        ("[4 x i32] ; like struct S { int a[4]; };", False),
        ("enum Kind { i8, i16 }; struct S { enum Kind k; };", True),
        ("struct S { int a, b; } s[] = { { i8, i16 }, { i32, i64 } };", True),
    ],
)
def test_an_llvm_type_makes_the_c_around_it_prose(text, is_c):
    assert isinstance(c_or_text(text), CSource) == is_c
