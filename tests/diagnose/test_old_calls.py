"""Before LLVM 3.7, a variadic call named a pointer to its callee's type."""

import pytest

import irlab

FIRST = """define i32 @first(i32 %a, ...) {
  ret i32 %a
}
define void @nothing(...) {
  ret void
}
define i32 @main() {
  call void (...)* @nothing()
  %1 = call i32 (i32, ...)* @first(i32 7, i32 8)
  ret i32 %1
}"""
RETURNS_A_FUNCTION = """define i32 @first(i32 %a, ...) {
  ret i32 %a
}
define i32 (i32, ...)* @choose(i32 %n) {
  ret i32 (i32, ...)* @first
}
define i32 @main() {
  %f = call i32 (i32, ...)* @choose(i32 0)
  %r = call i32 (i32, ...) %f(i32 7)
  ret i32 %r
}"""


def test_such_a_call_is_old_syntax_and_no_error():
    (found,) = irlab.explain(FIRST).diagnostics
    assert (found.code, found.severity, found.line) == ("old-syntax", "warning", 8)


def test_a_later_llvm_writes_the_same_for_a_function_that_returns_such_a_pointer():
    assert not irlab.explain(RETURNS_A_FUNCTION).diagnostics


@pytest.mark.parametrize("ir", [FIRST, RETURNS_A_FUNCTION], ids=["old", "later"])
def test_it_runs(ir):
    assert irlab.trace(ir).result == irlab.jit(ir)["main"]() == 7
    irlab.verify(irlab.ptradd(ir))


def test_verify_does_not_repair_it():
    with pytest.raises(irlab.LLVMError):
        irlab.verify(f"```\n{FIRST}\n```")
