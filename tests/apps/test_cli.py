import io
import json
import os
import shlex
import subprocess
import sys
from decimal import Decimal

import pytest

from irlab.apps import cli
from irlab.apps.options import EXAMPLES
from tests.tools import ROOT

GEP = "%q = getelementptr { i8, i32 }, ptr %p, i64 %i, i32 1"
ADD = "define i8 @add(i8 %a, i8 %b) { %s = add i8 %a, %b  ret i8 %s }"


@pytest.fixture
def irlab(capsys):
    def run(*words):
        status = cli.main([*map(str, words), "--json"])
        printed = capsys.readouterr()
        assert printed.err == ""
        return status, json.loads(printed.out)

    return run


def holds(data, expected):
    return {key: data[key] for key in expected} == expected


@pytest.mark.parametrize("example", [text for texts in EXAMPLES.values() for text in texts])
def test_the_examples_in_the_help_work(example, capsys, tmp_path):
    words = shlex.split(example)
    with pytest.raises(SystemExit):
        cli.main([words[0], "--help"])
    assert example in capsys.readouterr().out
    assert cli.main([*words, "--html", str(tmp_path / "figure.html")]) == 0
    printed = capsys.readouterr().out
    assert printed and "\x1b" not in printed
    assert 'class="irlab"' in (tmp_path / "figure.html").read_text()


def test_layout(irlab):
    status, data = irlab("layout", "{ i8, [2 x i16] }", "--at", 4)
    fields = [{"offset": 0, "size": 1, "type": "i8"}, {"offset": 2, "size": 4, "type": "[2 x i16]"}]
    assert status == 0
    assert holds(data, {"size": 6, "align": 2, "fields": fields, "at": {"path": [1, 1], "byte": 0}})
    assert irlab("layout", "{ i8, i16 }", "--at", 1)[1]["at"] == {"padding": True}
    assert holds(
        irlab("layout", "{ i8, i64 }", "--datalayout", "")[1], {"size": 12, "datalayout": ""}
    )
    _, data = irlab("layout", "ptr", "--target", "avr", "--target", "sparcv9-sun-solaris")
    assert [target["size"] for target in data["targets"]] == [2, 8]


def test_explain_takes_text_a_file_or_standard_input(irlab, tmp_path, monkeypatch):
    (tmp_path / "my gep.ll").write_text(GEP, encoding="utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GEP.encode())))
    for given in (GEP, f"-{GEP}", tmp_path / "my gep.ll", "-"):
        status, data = irlab("explain", given)
        chain = {"base": "%p", "constant": 4, "scales": {"%i": 8}}
        assert status == 0
        assert holds(data["geps"][0], {"function": None, "name": "%q", "line": 1, "chain": chain})


def test_dtype_and_memref(irlab):
    fields = [{"name": "f0", "offset": 0, "size": 1}, {"name": "f1", "offset": 4, "size": 4}]
    assert holds(irlab("dtype", "u1, i4", "--align")[1], {"size": 8, "align": 4, "fields": fields})
    _, data = irlab("memref", "memref<?x5xi16>", "--at", "2,3", "--index-width", 32)
    assert holds(data, {"sizes": [None, 5], "strides": [5, 1], "offset": 0, "byte_offset": 26})
    assert data["descriptor"]["size"] == 40


def test_run(irlab):
    assert irlab("run", ADD, "-0x10", "-O2", 200)[1]["result"] == -72
    assert (
        irlab("run", "define double @f(double %x) { ret double %x }", "-inf")[1]["result"] == "-inf"
    )
    main = """declare i32 @puts(ptr)
    define i32 @main(i32 %n, ptr %argv) { %s = load ptr, ptr %argv  call i32 @puts(ptr %s)  ret i32 %n }"""
    assert holds(irlab("run", ADD + main)[1], {"result": 1, "output": "main\n"})


@pytest.mark.parametrize(
    ("words", "status", "code"),
    [
        (["explain", "missing.ll"], 1, "missing-file"),
        (["explain", "."], 1, "folder"),
        (["explain", "bitcode"], 1, "bitcode"),
        (["explain", "huge"], 1, "limit"),
        *(([command, " "], 1, "empty") for command in EXAMPLES),
        (["explain", GEP + ", i32 0"], 1, "too-many-indices"),
        (["ptradd", GEP + ", i32 0"], 1, "too-many-indices"),
        (["explain", GEP, "--html", "no/such/folder.html"], 1, "file"),
        (["run", "define void @f() { br label %l l: br label %l }", "--timeout", 0.2], 1, "limit"),
        (["run", ADD, 1, 2, "--call", "sub"], 1, "no-such-function"),
        (["run", ADD, 1], 2, "argument"),
        (["run", ADD, 1, "two"], 2, "argument"),
        (["layout", "i8", "--at", "x"], 2, "usage"),
        (["explain"], 2, "usage"),
        (["explian"], 2, "usage"),
    ],
)
def test_failures(irlab, tmp_path, monkeypatch, words, status, code):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bitcode").write_bytes(b"BC\xc0\xde\x35\x14\0\0")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**24 + 1)
    got, data = irlab(*words)
    assert (got, data["diagnostics"][0]["code"]) == (status, code)
    assert {"severity", "line", "message", "hint"} <= set(data["diagnostics"][0])


def test_the_figure_never_replaces_the_input(irlab, tmp_path):
    (tmp_path / "a.ll").write_text(GEP)
    assert irlab("explain", tmp_path / "a.ll", "--html", tmp_path / "a.ll")[0] == 2
    assert (tmp_path / "a.ll").read_text() == GEP


def test_a_terminal_gets_our_colours_and_none_from_the_input(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(os, "environ", {})
    cli.main(["layout", '%"\x1b]0;title\x07" = type { i8, i32 }'])
    printed = capsys.readouterr().out
    assert "\x1b[7;34m0\x1b[0m..." in printed
    assert "\x1b]" not in printed


def test_explain_loads_nothing_heavy():
    script = f"import sys, irlab.apps.cli; irlab.apps.cli.main(['explain', {GEP!r}]); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "irlab.gep.explained" in printed.split()
    assert not {"llvmlite", "numpy", "IPython", "subprocess"} & set(printed.split())


@pytest.mark.parametrize("command", ["run", "trace"])
def test_a_result_with_thousands_of_digits_is_abridged(command, capsys):
    assert cli.main([command, str(ROOT / "tests/data/trace/wide-result.ll")]) == 0
    digits = str(Decimal(2**19_000))
    assert f"{digits[:20]}…{digits[-20:]} ({len(digits):,} digits)" in capsys.readouterr().out


@pytest.mark.parametrize("target", ["x86_64-linux-gnu", "s390x-linux-gnu"])
@pytest.mark.parametrize("type_", ["i32", "double"])
def test_a_typed_array_has_the_targets_byte_order(type_, target, capsys):
    ir = f"define {type_} @f(ptr %p) {{ %v = load {type_}, ptr %p  ret {type_} %v }}"
    assert cli.main(["trace", ir, f"{type_}:7,2", "--target", target, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["result"] == 7
