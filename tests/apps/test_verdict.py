"""LLVM's verdict in the playground. Here the native LLVM gives it."""

import pytest

from irlab.apps.playground import Question
from irlab.apps.verdict import verdict_on

PAIR = "%Pair = type { i8, i32 }\n"
SUM = "define i32 @f(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (SUM, "accepts this IR. It checks form"),
        ("@g = global i32 7", "accepts this IR. It checks form"),
        ("Is this right?\n> " + SUM.replace("\n", "\n> "), "As pasted, it stops on line 1"),
        (PAIR + "%q = getelementptr %Pair, ptr %p, i64 %i, i32 1 ; ends so", "made a function"),
        ("%12 = getelementptr i32, ptr %10, i64 %9\n%13 = load i32, ptr %12, !tbaa !5", "made a"),
        ("%q = getelementptr [2 x i8]* %p, i64 0, i64 1", "made a function"),
        ("declare void @g(ptr)\ncall void @g(ptr %p)", "made a function"),
    ],
)
def test_what_llvm_accepts(text, said):
    figure, refusals = verdict_on(Question(text, "explain"))
    assert said in figure.text
    assert refusals == ()


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        (SUM.replace("ret i32", "ret i64"), 3, "defined with type 'i32' but expected 'i64'"),
        ("Why?\n> " + SUM.replace("%a, 1", "%c, 1").replace("\n", "\n> "), 3, "undefined value"),
        (SUM.replace("%a, 1", "%b, 1"), None, "Only PHI nodes may reference their own value"),
        ("@g = global i32 1.5", 1, "floating point constant invalid for type"),
        (PAIR + "\n%q = getelementptr %Pair, ptr %p, i64 0, i64 1", 3, "invalid getelementptr"),
        ("%a = add i32 %x, 1\n%b = add i64 %a, 1", 2, "defined with type 'i32'"),
        ("%T = type { i8, void }\n%q = alloca %T", 1, "void type only allowed"),
    ],
)
def test_a_refusal_is_in_llvms_words_and_on_the_line_as_pasted(text, line, said):
    figure, (refusal,) = verdict_on(Question(text, "explain"))
    assert (refusal.line, said in figure.text) == (line, True)


@pytest.mark.parametrize(
    "text",
    [
        "%v = load i32, ptr @elsewhere",
        "%i = phi i64 [ 0, %entry ], [ %next, %loop ]",
        "%q = getelementptr i8, ptr %p, i64 1\nret ptr %q",
        "%q = getelementptr %Pair, ptr %p, i64 1\n" + PAIR,
        "%3 = getelementptr i8, ptr %7, i64 1",
        "%q = getelementptr i8, ptr %p, i64",
        "%q = getelementptr i8, %Missing* %p, i64 1",
    ],
)
def test_an_excerpt_is_not_blamed_for_what_it_leaves_out(text):
    figure, refusals = verdict_on(Question(text, "explain"))
    assert ("no verdict" in figure.text, refusals) == (True, ())


@pytest.mark.parametrize(
    "text",
    [
        "{ i8, i32 }",
        "memref<4xi8>",
        "int define(void) { return 1; } // @",
        "llvm.func @f(%p: !llvm.ptr) {\n  %0 = llvm.load %p : !llvm.ptr -> i32\n  llvm.return\n}",
    ],
)
def test_there_is_none_on_what_is_not_ir(text):
    assert verdict_on(Question(text, "explain")).figure.html == ""


@pytest.mark.parametrize(
    "text", ["%a = alloca i32", "define void @f() {\n%a = alloca i32\nret void }"]
)
@pytest.mark.parametrize(
    ("command", "options", "target", "is_refused"),
    [
        ("explain", "", "amdgcn-amd-amdhsa", True),
        ("layout", "--target amdgcn-amd-amdhsa,avr", "", True),
        ("trace", "--target avr --help", "amdgcn-amd-amdhsa", False),
    ],
)
def test_the_chosen_target_has_its_say(text, command, options, target, is_refused):
    said = verdict_on(Question(text, command, options, target)).figure.text
    assert ("must be in addrspace(5)" in said, "accepts" in said) == (is_refused, not is_refused)
