"""The lines that the playground's editor marks, and the fixes that it offers."""

import pytest

from irlab.apps.playground import Question, reply_to

WIDE_FIELD = "%q = getelementptr { i8, i32 }, ptr %p, i64 0, i64 1"
FIXED = WIDE_FIELD.replace("i64 1", "i32 1")
POISON = """define i8 @f(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 9
  %v = load i8, ptr %q
  ret i8 %v
}"""
OVERRUN = "int f(int *p) {\n  int n = 0;\n  return n + p[2];\n}"
UNDEFINED = "define i8 @f() {\n\n  ret i8 %x\n}"


def marks(*question):
    return reply_to(Question(*question))["marks"]


@pytest.mark.parametrize(
    ("question", "marked"),
    [
        ((f"; first\n{WIDE_FIELD}",), [(2, "error")]),
        ((FIXED,), []),
        (("%A = type { i8 }\n%B = type { i8 i8 }", "layout"), [(2, "error")]),
        ((POISON, "trace", "i8:1,2"), [(3, "error"), (2, "warning")]),
        ((UNDEFINED, "opt"), [(3, "error")]),
        (("int x;\nint y = ;", "clang"), [(2, "error")]),
        (("int x;\nint f(void) { return 1 / 0; }", "clang"), [(2, "warning")]),
        ((OVERRUN, "trace", "i32:1,2"), [(3, "error")]),
    ],
)
def test_the_line_at_fault_is_marked(question, marked):
    assert [(mark["line"], mark["severity"]) for mark in marks(*question)] == marked


def test_a_line_of_an_option_is_not_marked():
    reply = reply_to(Question(FIXED, "explain", "--type '{ i32, foo }'"))
    assert ("line " in reply["html"], reply["marks"]) == (True, [])


@pytest.mark.parametrize("line", ["{}", "\t{} ; why?", "> > {}", "Why does `{}` fail?", "+  {}"])
def test_a_fix_keeps_what_surrounds_the_ir(line):
    (mark,) = marks(f"\n{line.format(WIDE_FIELD)}\n")
    assert (mark["line"], mark["fix"]) == (2, line.format(FIXED))
    assert marks(mark["fix"]) == []


def test_a_fix_finds_ir_that_came_with_odd_spaces():
    (mark,) = marks("> " + WIDE_FIELD.replace(" ", "\u00a0"))
    assert mark["fix"] == f"> {FIXED}"


@pytest.mark.parametrize(
    ("question", "command", "said"),
    [
        (("define i8 @f() { %x = add i8 1, 2  ret i8 %x }", "auto", "-O1"), "opt", "i8 3"),
        (("define i8 @f(i8 %x) { ret i8 %x }", "run", "77", "avr"), "run", "has no say"),
        (("u1,f8", "auto", "--align"), "dtype", "16 bytes"),
    ],
)
def test_the_reply_names_its_command(question, command, said):
    reply = reply_to(Question(*question))
    assert (reply["command"], said in reply["html"]) == (command, True)
