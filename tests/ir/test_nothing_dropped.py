"""In a type or a function a line is read or is an error, and what is taken as prose is shown."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

import irlab
from irlab.apps.cli import main
from irlab.apps.magic import run_cell
from irlab.apps.page_backend import PageBackend
from irlab.llvm.chosen import using
from tests.tools import ROOT

CASES = ROOT / "tests" / "data" / "diagnose"
BODY = "define void @f(ptr %p) {{\n  {}\n  ret void\n}}\n"


def puzzle(ir, **given):
    solution = BODY.format("store i32 7, ptr %p")
    exercise = irlab.puzzle(
        "Store 7.", solution, explanation="", hints=[], inputs=lambda rng: (bytearray(4),), **given
    )
    return exercise.check(ir)


def error_of(command, *arguments, **options):
    with pytest.raises(irlab.IrlabError) as raised:
        command(*arguments, **options)
    return raised.value.diagnostic


RUNNERS = {
    "trace": lambda ir: irlab.trace(ir, bytearray(16)),
    "jit": irlab.jit,
    "optimize": irlab.optimize,
    "assembly": irlab.assembly,
    "verify": irlab.verify,
    "verify, fenced": lambda ir: irlab.verify(f"```llvm {ir}```"),
    "link": irlab.link,
}


@pytest.mark.parametrize(
    "field",
    ["f64,", "int,", "size_t,", "Pair,", "char[8],", "unsigned long x;", "...", "[...]", "…", "a,",
     "the rest,", "Vec<u8>,", "name: i32,", "padding", "???", "struct node *next,", "x", "# i64,"],
)  # fmt: skip
@pytest.mark.parametrize(
    "form",
    ["%S = type {{\n  i8,\n  {}\n  i32\n}}", "%S = type <{{ i8,\n\n{}\ni32 }}>", "{{\ni8,\n{}\ni32\n}}",
     "Hello,\nI have %S = type {{ i8,\n{}\ni32 }} here.", "[2 x {{\n{{ i8,\n{}\ni32 }} }}]"],
)  # fmt: skip
def test_a_field_is_read_or_is_an_error(form, field):
    text = form.format(field)
    assert error_of(irlab.layout, text).line == 3
    if "%S" in text:
        found = irlab.explain(f"{text}\n%q = getelementptr %S, ptr %p, i64 1")
        assert (found.geps, bool(found.errors)) == ((), True)


def test_the_cases_of_a_struct_that_lost_a_field():
    assert error_of(irlab.layout, CASES / "unknown-field.ll").hint == "Did you mean `double`?"
    assert error_of(irlab.layout, "{\n  int,\n  char\n}").line == 2
    assert error_of(irlab.layout, "%S = type { i8 }, i32 }").line == 1
    elided = error_of(irlab.ptradd, CASES / "elided-fields.ll")
    assert "size is not known" in elided.message and "field 0 is at 0" in elided.hint


def test_an_elided_struct_is_no_error_where_its_size_is_not_needed():
    found = irlab.explain("%S = type { i8, ... }\n%q = getelementptr i16, ptr %p, i64 3")
    assert ([gep.constant for gep in found.geps], found.diagnostics) == ([6], ())


NOT_IR = [
    "Store i32 7, ptr %p",
    "STORE I32 7, PTR %p",
    "*p = 7;",
    "p[0] = 7",
    "store 7 in p",
    "then we write to it",
    "if (p) store i32 7, ptr %p",
    "do not store i32 7, ptr %p",
    "store i32 7, ptr %p and then free it",
    "store i32 7, ptr %p (and 8 to %p + 4)",
    "%q = getelementptr i32, ptr %p, i64 1 for each of the rows",
    "x.ll:2:3: error: expected instruction opcode",
    "free(p);",
    "// %x = udiv i8 1, 0",
    "# call void @f(ptr %p)",
]
ELISIONS = ["...", "[...]", "…", "⋮", ". . .", "<snip>", "... more stores ...", "@@ -3,4 +3,4 @@"]


@pytest.mark.parametrize("line", NOT_IR + ELISIONS)
def test_code_that_runs_loses_no_line(line):
    ir = BODY.format(line)
    assert {error_of(command, ir).line for command in RUNNERS.values()} == {2}
    assert error_of(run_cell, "trace i32[4]", ir, {}).line == 3
    answer = BODY.format(f"{line}\n  store i32 7, ptr %p")
    verdicts = [puzzle(answer), puzzle(answer, given="declare void @g()")]
    with using(PageBackend()):
        verdicts.append(puzzle(answer))
    assert all(not verdict.passed and "line 2" in str(verdict) for verdict in verdicts)


@pytest.mark.parametrize(
    "above", ["store i8 0, ptr %p, !nontemporal !{i32 1}", "#dbg_value(i8 0, !1, !2, !3)", "call void @f(ptr null)"]
)  # fmt: skip
def test_a_mistyped_opcode_does_not_hide_in_the_statement_above(above):
    ir = BODY.format(f"{above}\n  stor i32 7, ptr %p")
    assert error_of(RUNNERS["trace"], ir).line == 3


def test_a_mistyped_define_does_not_leave_another_function_to_run():
    ir = "define i8 @g() {\n  ret i8 1\n}\nDefine i8 @main() {\n  ret i8 2\n}"
    assert "outside any function" in error_of(irlab.trace, ir).message


@pytest.mark.parametrize("line", NOT_IR + ELISIONS)
def test_explain_goes_on_past_a_line_that_is_not_ir(line):
    found = irlab.explain(BODY.format(f"{line}\n  %r = getelementptr i16, ptr %p, i64 3"))
    assert found.geps[-1].constant == 6
    assert {error.line for error in found.errors} == (set() if line in ELISIONS else {2})


def test_a_function_that_is_never_closed_may_go_on_in_prose():
    found = irlab.explain(
        "define void @f(ptr %p) {\n  %q = getelementptr i16, ptr %p, i64 3\n\nWhy is this 6?\n"
        "With %r = getelementptr i8, ptr %p, i64 3 it works."
    )
    assert ([gep.constant for gep in found.geps], found.diagnostics) == ([6, 3], ())


@pytest.mark.parametrize(
    "line",
    [
        "--> {}   (this is the bad one)",
        "**{}**",
        "`{}`",
        "{} <-- here",
        "{} // writes p[4]",
        "=> {} ; not %x = add i8 1, 1",
        "{}\n  ^~~~~~ here",
        "{}\n  // this is where %q goes wrong",
    ],
)
def test_an_annotated_instruction_is_run(line):
    store = line.format("store i32 7, ptr %q")
    ir = BODY.format(f"%q = getelementptr i32, ptr %p, i64 4\n  {store}")
    fault = RUNNERS["trace"](ir).fault
    assert (fault.code, fault.line) == ("out-of-bounds", 3)
    array = np.zeros(5, np.int32)
    irlab.jit(ir)["f"](array)
    assert array[4] == 7


def test_the_cases_of_a_function_that_lost_a_store():
    assert error_of(RUNNERS["trace"], CASES / "miscased-store.ll").line == 2
    assert RUNNERS["trace"](CASES / "annotated-store.ll").fault.line == 3


A, B = "getelementptr [8 x i64], ptr %p, i64 1", "getelementptr i8, ptr %p, i64 4"


@pytest.mark.parametrize(
    ("text", "offsets"),
    [
        (CASES / "in-a-sentence.txt", [8, 4]),
        (CASES / "wrapped-into-prose.txt", [88]),
        *(
            (text.replace("$A", A).replace("$B", B), offsets)
            for text, offsets in [
                ("Is %a = $A or %b = $B right?", [64, 4]),
                ("%a = $A and %b = $B", [64, 4]),
                ("%a = $A, %b = $B", [64, 4]),
                ("%a = $A vs. %b = $B", [64, 4]),
                ("%a = $A becomes %b = $B in the output", [64, 4]),
                ("%a = $A -> %b = $B", [64, 4]),
                ("I tried %a = $A; then %b = $B. Neither works.", [64, 4]),
                ("Compare $A, $B and $A.", [64, 4, 64]),
                ("Compare `%a = $A` with %b = $B, please", [64, 4]),
                ('He wrote "%a = $A" and "%b = $B"!', [64, 4]),
                ("Two of them (%a = $A) differ (see %b = $B).", [64, 4]),
                ("1. %a = $A\n2. %b = $B: wrong!", [64, 4]),
                ("* %a = $A\n* %b = $B", [64, 4]),
                ("| %a = $A | %b = $B |", [64, 4]),
                ("foo(); // %a = $A", [64]),
                ("With %a = $A,\ni64 3 I get a wrong address.", [88]),
                ("With %a = $A,\nI get a wrong address.", [64]),
                ("With %a = $A, i64\n%i I get a wrong address.", [64]),
                ("With `%a = $A,\ni64 3` I get 88, and with $B not.", [88, 4]),
                ("With %a =\n$A I get it.", [64]),
                ("With %a = getelementptr\n[8 x i64], ptr %p, i64 1 I get it.", [64]),
                ("I use getelementptr [8 x i64],\nptr %p, i64 1 for it.", [64]),
                ("%a = $A (the row)\n, i64 3 (the column)", [88]),
                ("%a = $A,   (the row)\n  i64 3   (the column)", [88]),
                ("Take %S = type { i8,\ni32 }, and %a = getelementptr %S, ptr %p, i64 1.", [8]),
                ("struct S\n{\n  double x;\n  float y;\n};\n%a = $A\nint f()\n{\n  g();\n}", [64]),
                ("%a = $A\n\nThe indices i64 0, i32 1 would pick a field.\n\n#3\n@someone", [64]),
            ]
        ),
    ],
)
def test_every_gep_in_a_sentence_is_read(text, offsets):
    found = irlab.explain(text)
    assert ([gep.constant for gep in found.geps], found.errors) == (offsets, ())


@pytest.mark.parametrize(
    "text",
    [
        f"%a = {A} (the row), i64 3 (the column)",
        f"With %a = {A}, the row, i64 3 I get it",
        f"With %a = {A}, int 3 I get it",
        f"%a = {A}, i",
        f"%a = {A},\n...\ni64 3",
        f"%a = {A},\nidx",
        f"With %a = {A}, i64\n3 I get it",
    ],
)
def test_an_index_is_never_lost_to_the_prose(text):
    found = irlab.explain(text)
    assert found.errors and not found.geps


def test_prose_that_looks_like_ir_is_called_ambiguous():
    found = irlab.explain(f"%b = {B}\nWhy is getelementptr Pair, ptr %p, i64 1 so far off?")
    assert [(d.code, d.line) for d in found.diagnostics] == [("ambiguous", 2)]
    (error,) = irlab.explain(f'Target triple = "avr"\n%b = {B}').errors
    assert (error.code, error.line) == ("ambiguous", 1)


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("How large is { i8, i32 }?", [8]),
        ("Why is { i8, i64, i8 } larger than `{ i8, i8, i64 }`, or <3 x i8>?", [24, 16, 4]),
        ("Given %S = type { i8, i32 }, how large is [4 x %S]?", [8, 32]),
        ("Is %A = type { i8 } the same as %B = type { i16 }?", [1, 2]),
        ("{ i8, i32 } is 8 bytes, but <{ i8,\ni32 }> is not.", [8, 5]),
        ("struct S { double x; };\nbecomes %S = type { double }", [8]),
    ],
)
def test_every_type_in_a_sentence_is_read(text, sizes):
    assert [layout.size for layout in irlab.layout(text).all] == sizes


@pytest.mark.parametrize(
    ("first", "second", "is_one"),
    [
        ('target triple = "avr"', 'target triple = "avr"', True),
        ('target triple = "avr"', 'target triple = "wasm32"', False),
        ('target datalayout = "p:16:16"', 'target datalayout = "p:32:32"', False),
        ('target datalayout = "p:16:16" target triple = "avr"', 'target triple = "wasm32"', False),
        (*(f'target datalayout = "e" target triple = "{t}"' for t in ("avr", "avr-none")), True),
    ],
)
def test_two_targets_are_not_merged(first, second, is_one):
    text = f"{first}\n%S = type {{ ptr }}\nand then:\n{second}\n%b = {B}"
    assert [d.line for d in irlab.explain(text).errors] == ([] if is_one else [4])
    assert irlab.layout(text, target="i686-linux-gnu").size == 4
    if not is_one:
        assert {error_of(c, text).code for c in (irlab.layout, irlab.ptradd)} == {"ambiguous"}


def test_both_targets_are_named():
    found = irlab.explain(CASES / "two-targets.txt")
    assert not found.geps
    assert '"x86_64-linux-gnu" on line 1, and "i686-linux-gnu"' in found.errors[0].message


def test_two_definitions_conflict_at_the_second():
    path = CASES / "opaque-and-defined.txt"
    (error,) = irlab.explain(path).errors
    assert error.message == error_of(irlab.layout, path).message
    assert (error.line, "on line 3" in error.message, "no size" in error.hint) == (7, True, True)


def test_an_index_without_a_type_is_named_by_every_command():
    ir = (CASES / "untyped-index.ll").read_text()
    commands = {**RUNNERS, "trace": lambda ir: irlab.trace(ir, bytearray(4), 0)}
    del commands["verify"], commands["verify, fenced"]  # that one gives LLVM's own words
    errors = [error_of(command, ir) for command in (*commands.values(), irlab.ptradd)]
    said = {(error.line, error.message) for error in [*errors, *irlab.explain(ir).errors]}
    assert said == {(2, "`%i` has no type in front of it")}
    assert "`%i` has no type" in str(puzzle(ir))


def test_names_survive_a_code_page():
    command = [sys.executable, "-m", "irlab", "ptradd", CASES / "utf8-names.ll"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run(command, capture_output=True, env=environment, check=True).stdout
    assert '@"α" = global' in printed.decode() and '@"β" = global' in printed.decode()  # noqa: RUF001


@pytest.mark.parametrize("command", ["layout", "explain", "ptradd", "trace", "run", "opt"])
def test_every_command_shows_its_prose(command, capsys, tmp_path):
    ir = "%S = type { i8 }\ndefine i8 @f() {\n  ret i8 1\n}\n"
    page = tmp_path / "page.html"
    for text, prose in ((ir, None), (f"{ir}Is <b> so?", [{"line": 5, "text": "Is <b> so?"}])):
        assert main([command, text, "--json"]) == 0
        assert json.loads(capsys.readouterr().out).get("prose") == prose
        main([command, text, "--html", str(page)])
        out, err = capsys.readouterr()
        assert ("  5  Is <b> so?" in (err if command in ("ptradd", "opt") else out)) == bool(prose)
        assert page.read_text().count("Is &lt;b&gt; so?") == bool(prose)


def test_an_elision_may_hold_the_label_of_the_next_block():
    assert not irlab.explain(BODY.format("ret void\n  ...\n  store i8 0, ptr %p")).errors


def test_a_whole_post_with_c_and_python_around_its_ir():
    found = irlab.explain(CASES / "whole-post.txt")
    assert ([gep.constant for gep in found.geps], found.errors) == ([16, 16], ())


@pytest.mark.parametrize(
    "line", ["%a = alloca { i8 }", "%a = alloca {\n i8\n }", "%a = freeze { i8 } { i8 1 }"]
)
def test_a_brace_of_a_type_does_not_end_the_function(line):
    ir = BODY.format(f"{line}\n  br label %next\nnext:")
    assert (RUNNERS["trace"](ir).prose, irlab.explain(ir).errors) == ((), ())


@pytest.mark.parametrize("line", ["stroe i32 1, ptr %a", "Store i32 1, ptr %a", "mov %rax, %rbx"])
@pytest.mark.parametrize(
    "above",
    ["%a = alloca i32", "%S = type { i8 }", "define void @f() { ret void }"],
)
def test_a_line_among_lone_instructions_is_read_or_is_named(above, line):
    found = irlab.explain(f"{above}\n{line}\n%q = getelementptr i16, ptr %p, i64 1")
    assert [(one.line, one.severity) for one in found.diagnostics] == [(2, "warning")]
    assert [gep.constant for gep in found.geps] == [2]


def test_a_summary_for_link_time_optimisation_is_no_stray_line():
    summary = '^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))\n^1 = blockcount: 0'
    assert irlab.explain(BODY.format("store i8 0, ptr %p") + summary).diagnostics == ()


@pytest.mark.parametrize("rest", [", and it is too big", " 16 and not 9?", ", mais pourquoi"])
def test_a_definition_in_a_sentence_ends_at_its_brace(rest):
    laid = irlab.layout(f"Why is %S = type {{ i8, i64 }}{rest}")
    assert (laid.size, len(laid.all), laid.prose[0].text) == (16, 1, f"Why is …{rest}")


@pytest.mark.parametrize(
    ("variable", "is_valid"),
    [
        ("global i32 1.5", False),
        ("global i32", False),
        ("global int 0", False),
        ('constant [2 x i8] "ab"', False),
        ("external global %Missing", True),
        ("alias i8, addrspacecast (ptr addrspace(1) @h to ptr)", True),
    ],
)
def test_a_global_that_llvm_refuses_gets_a_warning(variable, is_valid):
    found = irlab.explain(f"@g = {variable}")
    assert [one.severity for one in found.diagnostics] == ([] if is_valid else ["warning"])
