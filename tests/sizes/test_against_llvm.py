"""The model's sizes and offsets are LLVM's, on random types and many targets."""

import random
import re

import llvmlite.binding as llvm
import pytest

import irlab
from irlab.llvm.process import ask
from irlab.sizes.targets import known_targets
from tests.generate import TARGETS, random_indices, random_type

ODD_LAYOUTS = ["", "E-p:64:64:64:32-i64:128-a:32", "e-p:24:8-i16:64-i33:16-f32:64-v96:8-p3:16:16"]


def layouts():
    return [*(irlab.layout("i8", target=target).datalayout for target in TARGETS), *ODD_LAYOUTS]


@pytest.mark.parametrize("number", range(len(TARGETS) + len(ODD_LAYOUTS)))
def test_layouts(number):
    rng, datalayout = random.Random(number), layouts()[number]
    for _ in range(120):
        data = llvm.create_target_data(datalayout)  # anew, as it caches layouts by address
        definitions = []
        shape = random_type(rng, definitions)
        text = "\n".join(definitions)
        ours = irlab.layout(f"{text}\n{shape.text}", datalayout=datalayout)
        module = llvm.parse_assembly(
            f"{text}\n@g = external global {shape.text}", llvm.create_context()
        )
        theirs = module.get_global_variable("g").global_value_type
        assert (ours.size, ours.align) == (
            data.get_abi_size(theirs),
            data.get_abi_alignment(theirs),
        )
        assert len(ours.fields) == len(shape.parts) * (shape.kind == "struct")
        for field in ours.fields:
            assert field.offset == data.get_element_offset(theirs, field.index), shape.text
        if ours.fields:
            assert sum(part.size for part in (*ours.fields, *ours.gaps)) == ours.size


@pytest.mark.parametrize("target", TARGETS)
def test_gep_offsets(target):
    rng = random.Random(target)
    definitions, functions = [], []
    for number in range(150):
        shape = random_type(rng, definitions)
        pointer = rng.choice(["ptr", "ptr", "ptr addrspace(3)"])
        functions.append(
            f"define {pointer} @f{number}({pointer} %p) {{\n"
            f"  %q = getelementptr {shape.text}, {pointer} %p, {', '.join(random_indices(rng, shape))}\n"
            f"  ret {pointer} %q\n}}"
        )
    ir = "\n".join(definitions + functions)
    bodies = irlab.optimize(ir, 1, target=target).split("define")[1:]
    theirs = [sum(map(int, re.findall(r"i8, .*, i\d+ (-?\d+)", body))) for body in bodies]
    ours = irlab.explain(ir, target=target)
    assert [gep.constant for gep in ours.geps] == theirs


def test_the_table_of_targets_is_what_llvm_says():
    assert known_targets() == {triple: ask("datalayout_of", triple) for triple in known_targets()}


def test_measure_says_who_answered():
    ir = """define ptr @f(ptr %p, i64 %i) {
      %q = getelementptr { i8, double }, ptr %p, i64 %i, i32 1
      ret ptr %q }"""
    assert str(irlab.measure(ir, 2)) == "the JIT returned %p + 40"
    assert str(irlab.measure(ir, -2, target="avr")) == "LLVM's constant folder gives %p − 17"


@pytest.mark.parametrize(
    "target",
    [
        "i686-windows-msvc",
        "x86_64-windows-msvc",
        "i686-w64-mingw32",
        "x86_64-pc-cygwin",
        "x86_64-linux-gnux32",
        "mips64-linux-gnuabin32",
        "aarch64-macos",
        "wasm32-emscripten",
    ],
)
def test_a_short_triple_means_what_it_does_to_clang(target):
    wanted = irlab.layout("i8", target=target).datalayout
    assert f'target datalayout = "{wanted}"' in irlab.clang("int x;", target=target)


def test_a_short_triple_gets_its_systems_calling_convention():
    ir = "define i64 @f(i64 %x) { ret i64 %x }"
    assert "rcx" in irlab.assembly(ir, target="x86_64-windows-msvc")
