"""What `explain` says that an instruction touches is what a run touches."""

import random

import pytest

import irlab
from irlab.diagnose.explanation import MOST_READ_IN_FULL
from irlab.draw.json_form import explanation_json
from tests.generate import random_indices, random_type
from tests.tools import pipe


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("%a = alloca i32, i64 %n", "reserves 4 × %n bytes for %a"),
        ("%v = load <vscale x 2 x i32>, ptr %p", "reads 8 × vscale bytes at %p"),
        ("%v = load %Missing, ptr %p", "reads an unknown number of bytes at %p"),
        ("%q = getelementptr i16, ptr %p, i64 %i\nstore i8 0, ptr %q", "1 byte at %p + 2 × %i"),
        ("%v = atomicrmw add ptr %p, i16 1 seq_cst", "updates bytes 0 to 1 of %p"),
        ("call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %b, i64 %n, i1 0)", "%n bytes at %b"),
        ("call void @llvm.memset.p0.i8(ptr %a, i8 0, i8 -1, i1 0)", "bytes 0 to 254 of %a"),
        ("@g = global { i8, i16 } undef\n%v = load i8, ptr @g", "the i8 at index 0"),
        ("%a = alloca [2 x i64]\nstore i8 0, ptr %a", "part of the i64 at index 0"),
    ],
)
def test_the_wording(lines, words):
    assert words in str(irlab.explain(lines))


def test_a_run_touches_the_same_bytes():
    rng = random.Random(5)
    for _ in range(60):
        definitions = []
        shape = random_type(rng, definitions, 2)
        indices = ", ".join(random_indices(rng, shape))
        ir = "\n".join(definitions) + (
            f"\ndefine void @f() {{\n%a = alloca [2000000 x i8]\n"
            "%m = getelementptr i8, ptr %a, i64 1000000\n"
            f"%q = getelementptr {shape.text}, ptr %m, {indices}\n%c = bitcast ptr %q to ptr\n"
            "store i24 1, ptr %c, align 1\n"
            "call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %c, i64 3, i1 false)\nret void\n}"
        )
        said = explanation_json(irlab.explain(ir))["accesses"][1:]
        run = irlab.trace(ir)
        if run.fault:  # the indices led out of the buffer
            assert "out-of-bounds" in [one.code for one in irlab.explain(ir).diagnostics]
            continue
        assert [(one["line"], one["constant"], one["size"]) for one in said] == [
            (one.line, one.offset, one.size) for one in run.accesses
        ]


def test_a_huge_module_says_that_only_its_geps_were_read():
    body = "store i8 0, ptr %p\n" * MOST_READ_IN_FULL
    ir = f"define void @f(ptr %p) {{\n{body}ret void\n}}"
    assert irlab.explain(ir).accesses is None
    assert "only its GEPs were read" in str(irlab.explain(ir))
    assert len(irlab.explain(ir, function="f").accesses) == MOST_READ_IN_FULL


@pytest.mark.slow
def test_an_access_with_no_gep_gets_its_source_name():
    source = "struct N { struct N *next; int id; }; int f(struct N *p) { return p->next->id; }"
    found = irlab.explain(pipe(source, "clang-22 -O2 -g -S -emit-llvm -x c -o - -"))
    assert [access.source.expression for access in found.accesses] == ["p->next", "p->next->id"]
    assert "reads bytes 0 to 7 of %0: p->next" in str(found)
    assert "`p->next->id`" in str(found.geps[0])
    tagged = irlab.explain(pipe(source, "clang-22 -O2 -S -emit-llvm -x c -o - -"))
    assert "of %0: by !tbaa, offset 0 of N" in str(tagged)


def test_an_old_byval_copies_what_its_pointer_points_to():
    ir = """define void @clear(i32* byval align 4 %p) {
      store i32 0, i32* %p
      ret void
    }
    define i32 @main() {
      %a = alloca i32
      store i32 7, i32* %a
      call void @clear(i32* byval align 4 %a)
      %v = load i32, i32* %a
      ret i32 %v
    }"""
    assert (irlab.explain(ir).diagnostics, irlab.trace(ir).result) == ((), 7)
    assert irlab.explain("declare void @f(ptr byval)").errors


@pytest.mark.parametrize(
    "dtype", ["u1,f8", "'u1, float64'", "u1,3f8", "[('f0', 'u1'), ('f1', 'f8')]"]
)
def test_the_given_type_may_be_a_dtype(dtype):
    (gep,) = irlab.explain("%q = getelementptr i8, ptr %p, i64 1", type=dtype).geps
    assert gep.source.path.startswith("f1")


def messages(ir):
    return [diagnostic.message for diagnostic in irlab.explain(ir).diagnostics]


def test_the_number_of_elements_in_an_alloca_is_unsigned():
    ir = "%a = alloca i8, i8 -1\n%q = getelementptr i8, ptr %a, i64 {}\nstore i8 0, ptr %q"
    assert messages(ir.format(254)) == []
    assert messages(ir.format(255)) == ["1 byte is accessed at offset 255, and `%a` has 255 bytes"]


def test_an_access_counts_only_for_the_gep_above_it_when_a_paste_reuses_a_name():
    ir = """%a = alloca [8 x i8]
    %q = getelementptr i8, ptr %a, i64 7
    store i8 0, ptr %q
    %q = getelementptr i8, ptr %a, i64 0
    store i64 0, ptr %q"""
    assert messages(ir) == []
