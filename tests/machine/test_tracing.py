"""The public function: its arguments, its limits, and input that makes no sense."""

import ctypes
import json
import random
import subprocess
import sys

import numpy as np
import pytest

import irlab
from irlab.ir.tokens import Source
from irlab.machine.memory.objects import KEPT_ACCESSES
from tests.machine.helpers import HEAP, lines, run, value
from tests.tools import ROOT

POKE = """define ptr @poke(ptr %p, i64 %i) {
  store i32 7, ptr %p
  %q = getelementptr i32, ptr %p, i64 %i
  store i32 9, ptr %q
  ret ptr %q
}"""
FILTER = np.dtype([("gain", "f8"), ("taps", "i2", (3,))], align=True)


def test_arrays_change_only_if_there_is_no_fault():
    whole = np.zeros(6, "i4")
    assert irlab.trace(POKE, whole[1:3], 2).fault.code == "out-of-bounds"
    assert not whole.any()
    assert irlab.trace(POKE, whole[1:3], 1).result == irlab.Pointer("%p", 4)
    assert whole.tolist() == [0, 7, 9, 0, 0, 0]


def test_a_reversed_view_starts_at_its_highest_element():
    whole = np.zeros(3, "i4")
    traced = irlab.trace(POKE, whole[::-1], -2)
    assert (whole.tolist(), traced.result.offset) == ([9, 0, 7], -8)
    assert [access.offset for access in traced.accesses] == [8, 0]


def test_views_of_one_array_alias():
    body = "%q = getelementptr i32, ptr %a, i64 2 | store i32 5, ptr %q | %x = load i32, ptr %b | "
    whole = np.zeros(4, "i4")
    assert value(lines(body + "ret i32 %x"), whole, whole[2:], parameters="ptr %a, ptr %b") == 5


def test_read_only_and_unaligned_arrays():
    assert irlab.trace(POKE, bytes(8), 1).fault.code == "write-to-constant"
    assert irlab.trace(POKE, np.zeros(9, "u1")[1:], 1).fault.code == "misaligned"
    assert irlab.trace(POKE, None, 1).fault.code == "null"


def test_boxes_and_pointers():
    data = np.arange(4, dtype="i4")
    box = irlab.Box("{ i32, ptr }", (0, irlab.Pointer("data", 8, data)))
    body = "%s = getelementptr i8, ptr %b, i64 8 | %p = load ptr, ptr %s | %x = load i32, ptr %p | "
    assert value(lines(body + "store i32 %x, ptr %b | ret i32 %x"), box, parameters="ptr %b") == 2
    assert box.value == (2, irlab.Pointer("%b[1]", 8))


def test_poison_that_is_left_in_an_argument_is_reported():
    traced = run(lines("store i8 poison, ptr %p | ret i32 0"), bytearray(1), parameters="ptr %p")
    assert traced.fault is None
    assert "`%p` now holds poison" in str(traced)


@pytest.mark.parametrize(("version", "code"), [("0.55.0", "out-of-bounds"), ("0.55.1", None)])
def test_the_recorded_numba_bug(version, code):
    recording = irlab.recording(f"numba-{version}")
    program = ROOT / "lessons" / "recordings" / "inputs" / "copy_taps.py"
    assert recording.inputs == {program.name: program.read_text()}
    bank, design = np.zeros(5, FILTER), np.array([(0.5, [7, 8, 9])], FILTER)
    traced = irlab.trace(recording.output, irlab.Box("ptr"), None, bank[0], design[0])
    assert (traced.fault and traced.fault.code) == code
    written = [(a.offset, a.size) for a in traced.accesses if a.object == "%arg.to"]
    assert written == ([(8, 56)] if code else [(8, 2), (10, 2), (12, 2)])
    assert bank[0]["taps"].tolist() == ([0, 0, 0] if code else [7, 8, 9])


def test_todays_numba_on_a_whole_array():
    def louder(bank, i):
        bank[i]["taps"][1] += 5
        return bank[i]["gain"]

    bank, result = np.zeros(3, FILTER), irlab.Box("double")
    bank["gain"] = [1, 2, 3]
    ir = irlab.numba_ir(louder, bank, 0)
    members = (None, None, 3, 16, bank, 3, 16)
    assert irlab.trace(ir, result, None, *members, -1).fault is None
    assert (result.value, bank[2]["taps"].tolist()) == (3, [0, 5, 0])
    assert irlab.trace(ir, result, None, *members, 3).fault.code == "poison"


COUNT = """
br label %loop
loop:
%i = phi i32 [0, %0], [%next, %loop]
{}
%next = add i32 %i, 1
%more = icmp ne i32 %next, {}
br i1 %more, label %loop, label %done
done:
ret i32 %next"""


def test_endless_runs_end():
    endless = run(COUNT.format("", 0), max_steps=1000)
    assert (endless.fault.code, 990 < endless.steps < 1010) == ("limit", True)
    assert "nested deeper" in run(lines("%x = call i32 @f() | ret i32 %x")).fault.message
    bulk = "call void @llvm.memset.p0.i64(ptr @g, i8 1, i64 1000000, i1 false)"
    outside = "@g = global [1000000 x i8] zeroinitializer"
    assert run(COUNT.format(bulk, 0), outside=outside, max_steps=10_000).steps < 200


def test_results_that_python_cannot_hold_or_print():
    endless = "[100000000000 x {}]"
    assert run(f"ret {endless} zeroinitializer", result=endless).fault.code == "limit"
    wide = run(lines("%x = shl i20000 1, 16000 | ret i20000 %x"), result="i20000")
    assert int(json.loads(json.dumps(wide.to_json()))["result"], 16) == wide.result == 2**16000
    assert "no fault" in str(wide)


def test_a_long_run_keeps_its_first_and_last_accesses():
    count = 3 * KEPT_ACCESSES + 5
    body = COUNT.format("%q = getelementptr i8, ptr %p, i32 %i\nstore i8 1, ptr %q", count)
    traced = run(body, bytearray(count), parameters="ptr %p")
    assert len(traced.accesses) + traced.omitted == count > len(traced.accesses)
    assert (traced.accesses[0].offset, traced.accesses[-1].offset) == (0, count - 1)
    assert len(traced._repr_html_()) < 30_000


def test_narrow_addresses_are_used_again():
    churn = "%p = call ptr @malloc(i16 1000)\nstore i8 1, ptr %p\ncall void @free(ptr %p)"
    assert value(COUNT.format(churn, 500), outside=HEAP, datalayout="e-p:16:8") == 500
    hoard = COUNT.format(churn.partition("\n")[0], 500)
    assert run(hoard, outside=HEAP, datalayout="e-p:16:8").fault.code == "limit"


def test_which_function_is_called():
    one, main = "define i8 @one() { ret i8 1 }", "define i8 @main() { ret i8 -2 }"
    assert [irlab.trace(ir).result for ir in (one, one + main)] == [1, -2]
    with pytest.raises(irlab.InputError, match="one, two"):
        irlab.trace(one + one.replace("one", "two"))


def test_json_is_plain():
    body = "ret { double, ptr, i8 } { double 0x7FF0000000000000, ptr @f, i8 undef }"
    text = json.dumps(run(body, result="{ double, ptr, i8 }").to_json(), allow_nan=False)
    assert json.loads(text)["result"] == ["inf", {"object": "@f", "offset": 0}, "undef"]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("ret i32 %x", "not defined"),
        ("%x = add i8 1, 1 | ret i32 %x", "has the type `i8`"),
        ("%x = add i32 %x, 1 | ret i32 %x", "every path"),
        (
            "br i1 true, label %a, label %b | a: | %x = add i32 1, 1 | br label %b | "
            "b: | ret i32 %x",
            "every path",
        ),
        ("br label %nowhere", "no block"),
        ("%x = add i32 1, 1", "terminator"),
        ("%x = frobnicate i32 1 | ret i32 0", "an instruction"),
        ("%x = fadd i32 1, 1 | ret i32 0", "no `fadd`"),
        ("%x = zext i32 1 to i8 | ret i32 0", "cannot convert"),
        ("%x = load %T, ptr null | ret i32 0", "not defined"),
        ("call void @g() | ret i32 0", "not defined or declared"),
        ("ret i8 0", "must return"),
    ],
)
def test_invalid_ir_is_an_error_with_a_line(body, complaint):
    with pytest.raises(irlab.InputError, match=complaint) as caught:
        run(lines(body))
    assert caught.value.diagnostic.line


SAMPLE = """
%T = type { i8, [2 x i16], ptr }
@g = global %T { i8 1, [2 x i16] [i16 2, i16 3], ptr getelementptr (i8, ptr @s, i64 1) }, align 8
@s = constant [2 x i8] c"a\\00"
declare ptr @malloc(i64)
define noundef i32 @twice(ptr byval(%T) %t, i32 range(i32 0, 9) %x) { ret i32 %x }
define i32 @main() {
entry:
  %p = alloca %T, i32 2, align 8
  %h = call ptr @malloc(i64 16)
  %t = load %T, ptr @g
  store %T %t, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %h, ptr %p, i64 16, i1 false)
  %e = extractvalue %T %t, 1, 0
  %u = insertvalue %T %t, i16 %e, 1, 1
  %v = insertelement <2 x i16> splat (i16 1), i16 %e, i32 0
  %w = shufflevector <2 x i16> %v, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %r = call i16 @llvm.vector.reduce.add.v2i16(<2 x i16> %w)
  %f = sitofp i16 %r to float
  %c = fcmp olt float %f, 2.5
  %b = bitcast float %f to i32
  %q = getelementptr inbounds %T, ptr %p, i64 0, i32 1, i16 1
  %o = atomicrmw add ptr %q, i16 1 seq_cst
  switch i16 %o, label %a [ i16 3, label %z ]
a:
  br i1 %c, label %z, label %z
z:
  %x = phi i32 [ 1, %entry ], [ %b, %a ]
  %y = select i1 %c, i32 %b, i32 %x
  %d = call i32 @twice(ptr byval(%T) %p, i32 %y)
  ret i32 %d
}"""


def test_damaged_ir_never_gives_a_traceback():
    assert irlab.trace(SAMPLE).result == 1
    tokens, dice, refused = Source(SAMPLE).tokens, random.Random(0), 0
    spares = [*tokens, "", "void", "label", "undef", "null", "{}", "double", "i1", "-1"]
    for _ in range(1500):
        damaged = tokens.copy()
        damaged[dice.randrange(len(tokens))] = dice.choice(spares)
        try:
            str(irlab.trace(" ".join(damaged), max_steps=500))
        except irlab.InputError:
            refused += 1
    assert 0 < refused < 1500


def test_no_numpy_and_no_llvm_are_needed():
    script = (
        "import sys, irlab; str(irlab.trace('define i8 @f() { ret i8 1 }'));"
        "print({'numpy', 'llvmlite', 'graphviz', 'ctypes'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(("malloc_alignment", "code"), [(16, "misaligned"), (8, None)])
def test_an_array_is_aligned_alike_where_malloc_gives_only_8(malloc_alignment, code, monkeypatch):
    monkeypatch.setattr("irlab.machine.arguments._HOST_MALLOC_ALIGNMENT", malloc_alignment)
    owner = np.zeros(40, "u1")
    array = np.frombuffer((ctypes.c_char * 32).from_address(owner.ctypes.data + 8), "f4")
    body = "%v = load <4 x float>, ptr %p, align 16 | ret i32 0"
    fault = run(lines(body), array, parameters="ptr %p").fault
    assert (fault and fault.code) == code


def test_a_paste_without_a_triple_has_the_c_library_of_the_given_target():
    outside = '@format = constant [4 x i8] c"%ld\\00"\ndeclare i32 @printf(ptr, ...)'
    body = lines("%n = call i32 (ptr, ...) @printf(ptr @format, i32 -5) | ret i32 %n")
    assert run(body, outside=outside, target="x86_64-pc-windows-msvc").output == "-5"
    assert run(body, outside=outside).fault.code == "bad-call"


def test_constant_geps_nest_up_to_the_limit():
    def nested(depth):
        pointer = "ptr getelementptr (i8, " * depth + "ptr @g" + ", i64 0)" * depth
        return run(lines(f"%v = load i32, {pointer} | ret i32 %v"), outside="@g = global i32 7")

    assert nested(200).result == 7
    assert nested(300).fault.code == "limit"
