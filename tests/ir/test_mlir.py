"""The `llvm` dialect means to us what it means to `mlir-translate`."""

import re
import subprocess
import sys
from collections import Counter
from functools import cache

import numpy as np
import pytest

import irlab
from irlab.ir.mlir.types import LOWER_FIRST
from irlab.ir.paste.read import read_paste
from tests.tools import ROOT, pipe

DATA = ROOT / "tests" / "data"
LOWER = re.search(r"`mlir-opt (.*?)`", LOWER_FIRST)[1]
TRANSLATE = "mlir-translate-22 --mlir-to-llvmir"
FORMS = ["", "--mlir-print-op-generic", "--mlir-print-debuginfo", "--canonicalize --cse"]
GEP = "%q = llvm.getelementptr %p[1, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, i32)>"


@cache
def lowered(form):
    return pipe((DATA / "mlir" / "kernels.mlir").read_text(), f"mlir-opt-22 {LOWER} {form}")


def found(text):
    explanation = irlab.explain(text)
    assert not explanation.errors
    return [(gep.name, gep.line, gep.constant, gep.scales) for gep in explanation.geps]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kernel", ["sum", "window", "product", "choices", "lanes"])
def test_a_trace_does_what_the_translation_does(kernel, form):
    theirs = irlab.jit(pipe(lowered(form), TRANSLATE))[kernel]
    for n in range(3):
        outcomes = []
        for call in (theirs, lambda *given: irlab.trace(lowered(form), *given, call=kernel).result):
            matrix = np.arange(12, dtype="f4")
            outcomes.append((call(matrix, matrix, 0, 3, 4, 4, 1, n), matrix.tolist()))
        assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("form", FORMS)
def test_offsets_are_those_of_the_translation(form):
    def offsets(text):
        geps = irlab.explain(text).geps
        return Counter(
            (g.function, g.constant, *g.scales.values(), g.flags) for g in geps if g.name
        )

    ours, theirs = offsets(lowered(form)), offsets(pipe(lowered(form), TRANSLATE))
    assert not irlab.explain(lowered(form)).errors
    assert theirs <= ours and theirs.total() > 12
    # LLVM folds a constant GEP on null or on a global, which only these two have.
    assert {function for function, *_ in ours - theirs} <= {"product", "window"}
    lines = lowered(form).split("\n")
    for gep in irlab.explain(lowered(form)).geps:
        assert re.match(rf' *{gep.name} = "?llvm.getelementptr', lines[gep.line - 1])


@pytest.mark.parametrize("form", FORMS[:3])
def test_every_operation_becomes_the_instruction_that_mlir_makes_of_it(form):
    def instructions(ir):
        printed = pipe(ir, "opt-22 -S -passes=strip")
        kept = re.findall(r"^(?:@|define|  [%a-z]).*", printed, re.MULTILINE)
        return {re.sub(r"%[\w.]+|, align \d+$|, !prof.*| #\d+", "", line) for line in kept}

    text = pipe((DATA / "mlir" / "operations.mlir").read_text(), f"mlir-opt-22 {form}")
    module = read_paste(text)
    assert not module.diagnostics
    ours, theirs = instructions(module.source.text), instructions(pipe(text, TRANSLATE))
    assert {line for line in ours ^ theirs if " phi " not in line} == set()


def test_a_long_table_and_every_kind_of_float():
    table = np.linspace(-1, 1, 120)
    for name, dtype in [("f16", "f2"), ("bf16", "f4"), ("f32", "f4"), ("f64", "f8")]:
        values = ", ".join(f"{value:.9e}" for value in table.astype(dtype))
        written = f"llvm.mlir.global @t(dense<[{values}]> : tensor<120x{name}>) : !llvm.array<120 x {name}>"
        for text in (written, pipe(written, "mlir-opt-22")):
            ours, theirs = read_paste(text).source.text, pipe(text, TRANSLATE)
            tables = [re.search("@t = .*", pipe(ir, "opt-22 -S"))[0] for ir in (ours, theirs)]
            assert tables[0] == tables[1]


def test_a_fault_is_on_the_readers_line_and_run_and_ptradd_work_too():
    post = (DATA / "mlir" / "forum.txt").read_text()
    short, long = np.arange(5, dtype="i4"), np.arange(10, 16, dtype="i4")
    fault = irlab.trace(post, None, short, 0, 5, 1).fault
    assert (fault.code, fault.line) == ("out-of-bounds", 26)
    assert irlab.jit(post)["sixth"](None, long, 0, 6, 1) == 15
    assert irlab.jit(irlab.ptradd(post))["sixth"](None, long, 0, 6, 1) == 15


def test_a_loop_as_2020_wrote_it_in_a_mix_of_both_forms():
    text = """"llvm.func"() ( {
    ^bb0(%p: !llvm<"i16*">, %n: !llvm.i64):
      %zero = llvm.mlir.constant(0 : index) : !llvm.i64
      %one = llvm.mlir.constant(1 : index) : !llvm.i64
      %slot = llvm.alloca %one x !llvm.float : (!llvm.i64) -> !llvm.ptr<float>
      llvm.br ^bb1(%zero : !llvm.i64)
    ^bb1(%i: !llvm.i64):  // 2 preds: ^bb0, ^bb1
      %q = llvm.getelementptr %p[%i] : (!llvm<"i16*">, !llvm.i64) -> !llvm<"i16*">
      %v = llvm.trunc %i : !llvm.i64 to !llvm.i16
      llvm.store %v, %q : !llvm<"i16*">
      %j = llvm.add %i, %one : !llvm.i64
      %more = llvm.icmp "slt" %j, %n : !llvm.i64
      "llvm.cond_br"(%more, %j)[^bb1, ^bb2] {operand_segment_sizes = dense<[1, 1, 0]> : vector<3xi32>} : (!llvm.i1, !llvm.i64) -> ()
    ^bb2:
      llvm.return
    }) {linkage = 10 : i64, sym_name = "iota", type = !llvm.func<void (ptr<i16>, i64)>} : () -> ()"""
    array = np.zeros(3, "i2")
    assert irlab.trace(text, array, 3).fault is None and array.tolist() == [0, 1, 2]
    assert irlab.trace(text, array, 4).fault.line == 10


def test_the_cases():
    assert found(DATA / "diagnose" / "dialect-gep.mlir") == [("%q", 1, 8, {"%k": 16})]
    assert found(DATA / "diagnose" / "dialect-2020.mlir") == [("%5", 3, 14, {})]
    assert irlab.layout(DATA / "diagnose" / "dialect-struct.mlir").size == 56


@pytest.mark.parametrize(
    "paste",
    [
        f"Why is this wrong?\n{GEP}\nThanks!",
        f"```mlir\n{GEP}\n```",
        f"> I get\n> {GEP}\n",
        f"Hi,\nI think `{GEP}` is odd.",
        f"Hi,\nI think {GEP} is odd, is it?",
        f"// %r = llvm.frobnicate %p\n{GEP} // here",
        f"\n  12 | {GEP}",
        "\n" + GEP.replace(" : ", "\n    : ").replace("->", "→"),
        "\n" + GEP.replace(" -> ", "\n    -> "),
        "\n" + GEP.replace("<", "&lt;").replace(">", "&gt;"),
        f"-{GEP.replace('[1', '[2')}\n+{GEP}",
        f"!pair = !llvm.struct<(i8, i32)>\n{GEP.partition(', !')[0]}, !pair",
        f"func.func @f(%p: !llvm.ptr) {{\n  {GEP}\n  return\n}}",
        f"llvm.func @f(%p: !llvm.ptr) {{\n  {GEP}\n\nand so on, until it crashes.",
        f"llvm.func @f(%p: !llvm.ptr) {{\n  {GEP}\n  ...\n  llvm.return\n}}",
        '%c = llvm.mlir.constant(1 : i32) : !llvm.i32\n%q = llvm.getelementptr %p[%c, %c] : (!llvm<"{ i8, i32 }*">, !llvm.i32, !llvm.i32) -> !llvm<"i32*">',
        '%c = "llvm.mlir.constant"() {value = 1 : i32} : () -> !llvm.i32\n%q = "llvm.getelementptr"(%p, %c, %c) : (!llvm.ptr<struct<(i8, i32)>>, !llvm.i32, !llvm.i32) -> !llvm.ptr<i32>',
        '\nx.mlir:3:8: note: see current operation: %q = "llvm.getelementptr"(%p) <{elem_type = !llvm.struct<"P", (i8, i32)>, rawConstantIndices = array<i32: 1, 1>}> : (!llvm.ptr) -> !llvm.ptr',
    ],
)
def test_pastes(paste):
    assert found(paste) == [("%q", 2, 12, {})]


def test_what_is_not_read_is_listed_and_elided_code_is_not_run():
    prose = irlab.explain(f"Hello\nIs `{GEP}` right?\n{GEP}").prose
    assert [(one.line, one.text) for one in prose] == [(1, "Hello"), (2, "Is `…` right?")]
    with pytest.raises(irlab.InputError, match="line 2: code is left out"):
        irlab.trace("llvm.func @f() {\n  ...\n  llvm.return\n}")


def test_llvm_ir_beside_mlir_is_read_too():
    ir = "%r = getelementptr i16, ptr %p, i64 3"
    assert found(f"{GEP}\nbecomes\n{ir}") == [("%q", 1, 12, {}), ("%r", 3, 6, {})]
    source = "func.func @f(%m: memref<4xi16>) {\n  return\n}"
    assert found(f"{source}\ngives\n{ir}") == [("%r", 5, 6, {})]
    assert not irlab.explain(f"; from {GEP}\n{ir}").diagnostics


def test_a_constant_is_not_taken_from_another_function():
    use = "%q = llvm.getelementptr %p[%c] : (!llvm.ptr, i64) -> !llvm.ptr, i16"
    constant = "%c = llvm.mlir.constant(3 : i64) : i64"
    for between in ["%c = arith.addi %a, %a : i64", "^bb1(%c: i64):", "func.func @g(%c: i64) {"]:
        assert found(f"{constant}\n{between}\n{use}") == [("%q", 3, 0, {"%c": 2})]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("%v = llvm.frobnicate %p : !llvm.ptr", "llvm.frobnicate"),
        ("llvm.stor %x, %p : i32, !llvm.ptr", "llvm.stor"),
        ("llvm.store %x, %p", "llvm.store"),
        ("%v = llvm.load %p : !llvm.ptr", "llvm.load"),
        ("%v = llvm.load %p : !llvm.ptr -> int", "llvm.load"),
        ("%v = llvm.add %x : i32", "llvm.add"),
        ("%v = arith.addi %x, %x : i32", "arith.addi"),
        ("store it here", "store it here"),
        ("llvm.store %x, %p : i32, !llvm.ptr twice", "twice"),
    ],
)
def test_an_operation_that_cannot_be_read_is_an_error_that_names_it(line, words):
    text = f"llvm.func @f(%p: !llvm.ptr, %x: i32) {{\n  {line}\n  llvm.return\n}}"
    error = irlab.explain(text).errors[0]
    assert error.line == 2 and words in error.message
    for use in (lambda: irlab.trace(text, bytearray(4), 1), lambda: irlab.jit(text)):
        with pytest.raises(irlab.IrlabError, match=words):
            use()


def test_a_diagnosis_offers_no_llvm_ir_in_place_of_mlir():
    text = (
        "%q = llvm.getelementptr %p[0, %c] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, i32)>"
    )
    (error,) = irlab.explain(f"%c = llvm.mlir.constant(1 : i64) : i64\n{text}").errors
    assert (error.code, error.line, error.fix) == ("struct-index-not-i32", 2, None)


def test_another_dialect_gets_a_command_that_lowers_it():
    tensors = """func.func @f(%t: tensor<4xi32>)
        -> tensor<4xi32>
        attributes {llvm.emit_c_interface} {
      %r = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32>
      return %r : tensor<4xi32>
    }"""
    for source in (tensors, (DATA / "mlir" / "kernels.mlir").read_text()):
        error = irlab.explain(source).diagnostics[0]
        assert (error.code, error.severity) == ("other-dialect", "error") and LOWER in error.hint
        assert found(pipe(source, f"mlir-opt-22 {LOWER}"))
    for line in ("memref.store %v, %m[%i] : memref<4xf32>", "%v = load %m[%i] : memref<4xf32>"):
        assert [error.code for error in irlab.explain(line).errors] == ["other-dialect"]
    with pytest.raises(irlab.InputError, match="--convert-to-llvm"):
        irlab.trace(f"func.func @f(%p: !llvm.ptr) {{\n{GEP}\nreturn\n}}", None)
    with pytest.raises(irlab.InputError):
        irlab.layout("memref<2xvector<4xf32>>")


@pytest.mark.parametrize(
    "type_",
    [
        "!llvm.struct<packed (i8, ptr<3>, f64)>",
        '!llvm.struct<"A", (i1, array<3 x struct<"B", (bf16, vector<3xi8>)>>, f80)>',
        "!llvm.array<2 x array<3 x i24>>",
        "vector<4xf32>",
    ],
)
def test_types_are_those_of_the_translation(type_):
    ir = pipe(f"llvm.mlir.global external @g() : {type_}", TRANSLATE)
    theirs = irlab.layout("\n".join(re.findall(r"(?m)^(?:@g = external global |(?=%))(.*)", ir)))
    ours = irlab.layout(type_)
    assert (ours.type, ours.size, ours.fields) == (theirs.type, theirs.size, theirs.fields)


def test_layout_answers_for_each_aggregate_of_a_module_on_its_target():
    text = f'module attributes {{llvm.target_triple = "i686-linux-gnu"}} {{\n{GEP}\n%u = llvm.mlir.undef : !llvm.struct<(ptr, i8)>\n}}'
    assert [(one.type.text, one.size) for one in irlab.layout(text).all] == [
        ("{ i8, i32 }", 8),
        ("{ ptr, i8 }", 8),
    ]


def test_only_mlir_loads_the_reader_and_it_needs_neither_llvm_nor_numpy():
    script = f"""import sys, irlab
str(irlab.explain('call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false), !llvm.loop !1'))
assert 'irlab.ir.mlir' not in sys.modules
str(irlab.explain({GEP!r}))
assert 'irlab.ir.mlir' in sys.modules and not {{'numpy', 'llvmlite'}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_constant_of_very_many_empty_arrays_is_not_written_out():
    text = "llvm.mlir.global @t(dense<1> : tensor<0xi8>) : !llvm.array<9999999999 x array<0 x i8>>"
    assert read_paste(text).source.text.endswith("[9999999999 x [0 x i8]] zeroinitializer")
