import re

import numba
import numpy as np

import irlab
from tests.book.prose import WORDS, reading_time


def together(lesson, ir):
    return [lesson.on_itself(irlab.jit(ir, opt=level)["add_twice"]) for level in (0, 2)]


def test_noalias(lesson):
    assert together(lesson, lesson.plain) == [lesson.c[0]] * 2
    assert together(lesson, lesson.promised) == [lesson.c[0], lesson.a[0]]
    assert lesson.promised.replace("noalias ", "") == lesson.plain
    assert "%second = load" in irlab.optimize(lesson.plain)
    optimised = irlab.optimize(lesson.promised)
    assert "shl" in optimised and optimised.count("store") == optimised.count("ptr %step") == 1
    for parameter in ("%total", "%step"):
        one = lesson.promised.replace(f"noalias {parameter}", parameter)
        assert together(lesson, one) == together(lesson, lesson.promised)
    run = irlab.trace(lesson.promised, lesson.x, lesson.x)
    assert run.fault.code == "noalias"
    assert [access.kind for access in run.accesses] == ["read", "read", "write"]
    assert "ptr noundef %step" in irlab.clang(lesson.restricted)
    caller = "\ndefine void @f(ptr %a, ptr %b) {\ncall void @add_twice(ptr %a, ptr %b)\nret void\n}"
    inlined = irlab.optimize(lesson.promised + caller)
    assert "!alias.scope" in inlined and "!noalias" in inlined


def test_the_four_answers(lesson):
    lines = re.findall(r"(\w+)Alias:\ti32\* (%\w+), i32\* (%\w+)", lesson.pairs.output)
    answers = {b if a == "%p" else a: answer for answer, a, b in lines if "%p" in (a, b)}
    assert answers == {
        "%same": "Must",
        "%half": "Partial",
        "%next": "No",
        "%local": "No",
        "%q": "May",
    }


def test_the_pun(lesson):
    def negate(source, level, *options):
        ir, floats = irlab.clang(source, level, options=options), np.zeros(1, "f4")
        fault = irlab.trace(ir, floats, 0, 0).fault
        return irlab.jit(ir)["negate"](floats, 0, 0), "!tbaa" in ir, fault and fault.code

    assert negate(lesson.pun, 0) == (-1.5, False, None)
    assert negate(lesson.pun, 2) == (1.5, True, "tbaa")
    assert negate(lesson.pun, 2, "-fno-strict-aliasing") == (-1.5, False, None)
    assert negate(lesson.pun, 2, "-Xclang", "-disable-llvm-passes") == (-1.5, True, "tbaa")
    assert negate(lesson.copied, 2) == (-1.5, True, None)
    union = """union U { float f; unsigned u; };
float negate(union U *x, long i, long j) { x[i].f = 1.5f; x[j].u ^= 1u << 31; return x[i].f; }"""
    assert negate(union, 2) == (-1.5, True, None)
    assert "load float" not in lesson.punned and "load float" in lesson.cured
    assert not re.search(r"call |(load|store) i32.*!tbaa", lesson.cured)
    assert "load" not in irlab.show.code(lesson.visible, function="negate").text
    assert all(lesson.may_alias("char", kind) for kind in lesson.KINDS)
    assert lesson.may_alias("int", "unsigned") and not lesson.may_alias("int", "float")
    assert lesson.run.fault.code == "tbaa"


def test_the_vectoriser(lesson):
    assert "ptrtoint" not in lesson.trusting and "load <4 x i32>" in lesson.trusting
    rows = {ahead: lesson.row(ahead)[1:] for ahead in (-1, 0, 1, 7, 8, 16)}
    assert [ahead for ahead, row in rows.items() if row[0] == "original"] == [0, 1, 7]
    assert {row[1] for row in rows.values()} == {"right"}
    assert [ahead for ahead, row in rows.items() if row[2] == "right"] == [16]
    assert [ahead for ahead, row in rows.items() if row[2] == "✗ wrong"] == [1, 7]


def test_numba_and_mlir(lesson):
    right, wrong = together(lesson, lesson.promised)
    assert (lesson.serial[1], lesson.parallel[1]) == (right, wrong)
    assert not re.search(r'!tbaa|noalias %"arg', lesson.serial[2])
    assert "noalias" in lesson.parallel[0] and numba.__version__.startswith("0.68.")
    x = lesson.ten()
    assert not irlab.trace(numba.njit(parallel=True)(lesson.add_each_twice), x, x).fault
    nothing, distinct = f"no promise: {right}", f"`separate_storage`: {wrong}"
    assert [
        lesson.lowered(recording, name)
        for recording in (lesson.expanded, lesson.bare)
        for name in ("plain", "marked", "distinct")
    ] == [nothing, nothing, distinct, nothing, f"`noalias`: {wrong}", distinct]
    assert "warning" not in lesson.expanded.output


def verdict(lesson, *state):
    return lesson.overlap(*state)[-2].text


def test_the_things_to_try(lesson):
    for shift in range(-3, 4):
        assert "changes the answer" in verdict(lesson, "noalias", "both write", shift)
        assert "changes the answer" in verdict(lesson, "!tbaa: int, float", "both write", shift)
        assert "No fault" in verdict(lesson, "!tbaa: int, char", "both write", shift)
        assert "No fault" in verdict(lesson, "noalias", "both read", shift)
        assert "happens to agree" in verdict(lesson, "noalias", "p writes, q reads", shift)


def test_each_number_in_the_prose_is_the_runs(lesson, says, path):
    (right, wrong), start = together(lesson, lesson.promised), lesson.ten()[0]
    says(f"computes {right} as written and {wrong} once", f"neither the {wrong} nor the {right}")
    says(f"the same {start}", f"one {start} in both roles")
    says(f"both hold {start}", f"from {start} to {2 * start}", f"our {wrong} again")
    says(f"Here are {WORDS[lesson.pairs.inputs['aliasing-pairs.ll'].count('store')]} stores")
    says(f"changed the {irlab.jit(lesson.punned)['negate'](lesson.floats, 0, 0)}")
    vectors = lesson.guarded.count("load <4 x i32>")
    assert f"%diff.check = icmp ult i64 %0, {16 * vectors}" in lesson.guarded
    says(f"loads {WORDS[vectors]} [vectors]", f"four elements, {16 * vectors} bytes in all")
    assert lesson.output(lesson.trusting, 0) == lesson.output(lesson.loop, 0)
    says(f"on {lesson.COUNT} elements", "at distance 0 the vector loop would have done")
    kept = min(n for n in range(5) if "No fault" in verdict(lesson, "noalias", "both write", n))
    says(f"shift up from {lesson.overlap.__defaults__[-1]}", f"at {kept} it is kept")
    says(reading_time(path))
    assert not says.unchecked()
