import json
import subprocess
import sys

import pytest

import irlab
from irlab.apps.cli import main
from irlab.apps.magic import run_cell
from irlab.apps.page import Page
from irlab.ir.c_source import CSource, c_or_text
from tests.tools import ROOT

RECORD = "struct P { char c; int t[4]; };\n"
SOURCE = RECORD + "int third(struct P *p) { return p->t[2]; }\n"
OVERRUN = "int main(void) {\n  int a[2] = {0};\n  return a[2];\n}\n"


@pytest.fixture
def ask(capsys):
    def ask(*words):
        status = main([*map(str, words), "--json"])
        return status, json.loads(capsys.readouterr().out)

    return ask


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (SOURCE, "c"),
        ("int f(int a, int b) { return a %b == 0; } // %x = load i32, ptr @g", "c"),
        ('int main() { puts("@f = %d"); }', "c"),
        ("double norm(double *v, int n);", "c"),
        ("typedef union { int i; } U;", "c"),
        ("struct F { unsigned a : 3; unsigned : 0; };", "c"),
        ("struct B : A { int b; };", "c++"),
        ("int get(const Pair &p) { return p.a; }", "c++"),
        ("int twice(int &x) { return 2 * x; }", "c++"),
        ("#include <vector>", "c++"),
        ("{ i8, i32 }", None),
        ("the struct is { i8, i32 } ; eight bytes", None),
        (RECORD + "%q = getelementptr %struct.P, ptr %p, i64 1", None),
        (RECORD + "%struct.P = type { i8, [4 x i32] }", None),
        ("define void @f() { ret void }", None),
        ("# struct P { int a; };\np = np.dtype([('a', 'i4')])", None),
        ("fn main() { let a = 1; }", None),
    ],
)
def test_what_is_plainly_c(text, language):
    assert getattr(c_or_text(text), "language", None) == language


def test_no_paste_of_ir_is_taken_for_c():
    pastes = [
        path for path in (ROOT / "tests/data").rglob("*") if path.suffix in (".ll", ".mlir", ".txt")
    ]
    assert pastes and not [path for path in pastes if isinstance(c_or_text(path), CSource)]


def test_explain_counts_lines_in_the_ir_that_it_gives(ask):
    _, data = ask("explain", SOURCE)
    gep = data["geps"][-1]
    assert (gep["chain"]["constant"], gep["source"]["path"]) == (12, "t[2]")
    assert data["ir"] == irlab.clang(SOURCE, debug=True)
    assert f"{gep['name']} = getelementptr" in data["ir"].split("\n")[gep["line"] - 1]
    assert "count in the IR" in str(irlab.explain(SOURCE))


def test_trace_keeps_clangs_warning(ask):
    status, data = ask("trace", OVERRUN)
    assert (status, data["fault"]["code"]) == (1, "out-of-bounds")
    assert [(one["code"], one["line"]) for one in data["diagnostics"]] == [("compile-warning", 3)]
    assert "line 3 of the source" in str(irlab.trace(OVERRUN))


def test_trace_holds_c_to_the_promises_that_the_optimiser_would_use(ask):
    punned = irlab.trace("int main(void) { long x; *(double *)&x = 0; return x; }")
    assert punned.fault.code == "tbaa" and str(punned).count(", !tbaa !") == 2
    assert "`--json` gives as `ir`" in str(punned)
    _, ended = ask("trace", "int main(void) { int *p; { int x; p = &x; } *p = 3; }")
    assert ended["fault"]["code"] == "outside-lifetime"


@pytest.mark.parametrize("words", [["trace"], ["run", "-O2"]])
def test_a_function_from_a_header_is_not_one_to_call(ask, words):
    _, data = ask(*words, '#include <stdlib.h>\nint f(void) { return atoi("12"); }')
    assert data["result"] == 12


@pytest.mark.slow
def test_trace_runs_a_vector_and_names_what_libcxx_keeps_to_itself():
    source = """#include <string>
    #include <vector>
    int main() { std::vector<int> v; v.push_back(7); v.push_back(8); return v[1]; }
    extern "C" int text() { return std::to_string(1).size(); }"""
    assert irlab.trace(source).result == 8
    assert "compiled part of libc++" in irlab.trace(source, call="text").fault.message


def test_run_takes_a_file_and_a_plain_name_for_a_mangled_one(ask, tmp_path):
    (file := tmp_path / "two.cpp").write_text(
        "int twice(int x) { return 2 * x; }\nint zero() { 1; return 0; }"
    )
    _, data = ask("run", file, 21, "--call", "twice", "-O2")
    assert (data["result"], data["diagnostics"][0]["line"]) == (42, 2)
    assert irlab.jit(file)["_Z5twicei"](4) == 8


def test_opt_starts_from_ir_that_no_pass_has_touched():
    assert "alloca" in irlab.optimize(SOURCE, 0)
    assert "getelementptr inbounds nuw %struct.P" in irlab.optimize(SOURCE, passes=["sroa"])
    assert "i64 12" in irlab.optimize(SOURCE) and "!tbaa" in irlab.optimize(SOURCE)


@pytest.mark.parametrize("command", ["clang", "explain", "layout", "opt", "passes", "run", "trace"])
def test_a_compile_error_has_its_line(ask, command):
    status, data = ask(command, "\nint x = ;", "--language", "c")
    assert (status, data["diagnostics"][0]["code"], data["diagnostics"][0]["line"]) == (
        1,
        "compile-error",
        2,
    )


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (RECORD, "layout"),
        (SOURCE, "explain"),
        ("struct __attribute__((packed)) { int a; } v;", "layout"),
    ],
)
def test_a_file_picks_its_command(ask, tmp_path, text, command):
    (file := tmp_path / "a.c").write_text(text)
    assert ask(file)[1]["command"] == command


def test_passes_start_from_what_clang_hands_the_optimiser(ask):
    _, data = ask("passes", SOURCE, "--watch", "%struct.P")
    assert "instcombine" in data["steps"][-1]["pass"].lower()


def test_layout_gives_members(ask):
    _, data = ask(
        "layout", RECORD + "struct Q { int q; };", "--type", "P", "--target", "avr,i686-linux-gnu"
    )
    assert [
        [(m["name"], m["bit_offset"], m["bit_size"]) for m in one["members"]]
        for one in data["targets"]
    ] == [
        [("c", 0, 8), ("t", 8, 64)],
        [("c", 0, 8), ("t", 32, 128)],
    ]


def test_a_cell_of_c():
    assert run_cell("", RECORD, {}).size == 20
    assert "42" in str(run_cell("run 21", "int twice(int x) { return 2 * x; }", {}))
    with pytest.raises(irlab.InputError, match="line 3"):
        run_cell("clang", "int x;\nint y = ;", {})


@pytest.mark.parametrize("command", ["auto", "explain", "layout", "trace"])
def test_the_playground_says_that_it_has_no_clang(command):
    assert "needs LLVM" in Page().respond(json.dumps({"text": SOURCE, "command": command}))


def test_explaining_ir_cannot_start_a_process():
    code = "import irlab, sys; irlab.explain('%q = getelementptr i8, ptr %p, i64 1'); print('subprocess' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_c_in_a_posts_fences_keeps_its_line_numbers():
    post = "Why isn't this 5 bytes?\n```c\nstruct S { char c; int n; };\n```\nIt looks odd."
    assert irlab.layout(post).size == 8
    with pytest.raises(irlab.InputError, match="line 3"):
        irlab.layout(post.replace("int n", "itn n"))
