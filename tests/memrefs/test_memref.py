import itertools
import random

import numpy as np
import pytest

import irlab
from irlab.memrefs.abi import c_struct, conventions
from tests.tools import pipe

ELEMENTS = {"i8": "i1", "i32": "i4", "f64": "f8", "index": "i8"}


def all_types():
    """Every mix of static and dynamic, for the shapes that the explorer uses and a few more."""
    shapes = [((), ()), ((12,), (3,)), ((3, 4), (8, 2)), ((2, 2, 3), (16, 8, 2)), ((2, 3), (1, 5))]
    for (shape, strides), element in zip(shapes * 2, itertools.cycle(ELEMENTS)):
        for sizes in itertools.product(*((size, "?") for size in shape)):
            head = "x".join(map(str, [*sizes, element]))
            yield f"memref<{head}>", shape, element
            for offset, *steps in itertools.product((0, 9, "?"), *((s, "?") for s in strides)):
                layout = f"strided<[{', '.join(map(str, steps))}], offset: {offset}>"
                yield f"memref<{head}, {layout}>", shape, element


def test_our_lowering_takes_mlirs_arguments_and_reads_its_element():
    cases = list(dict.fromkeys(all_types()))
    functions = []
    for number, (text, shape, element) in enumerate(cases):
        names = [f"%i{d}" for d in range(len(shape))]
        parameters = "".join(f", {name}: index" for name in names)
        functions.append(
            f"func.func @f{number}(%m: {text}{parameters}) -> {element} {{\n"
            f"  %v = memref.load %m[{', '.join(names)}] : {text}\n  return %v : {element}\n}}"
        )
    lowered = pipe(
        "\n".join(functions), "mlir-opt-22 --convert-to-llvm", "mlir-translate-22 --mlir-to-llvmir"
    )
    mlir = irlab.jit(lowered)
    memrefs = [irlab.memref(text) for text, _, _ in cases]
    ours = irlab.jit("".join(m.load_ir().replace("@load", f"@f{n}") for n, m in enumerate(memrefs)))
    rng = random.Random(11)
    for number, (memref, (text, shape, element)) in enumerate(zip(memrefs, cases, strict=True)):
        theirs, mine = mlir[f"f{number}"], ours[f"f{number}"]
        assert [p.type for p in theirs.signature.parameters] == [
            p.type for p in mine.signature.parameters
        ]
        assert str(memref.descriptor.type) in lowered
        # The descriptor contradicts the type, which shows which of the two the code obeys.
        buffer = np.arange(120).astype(ELEMENTS[element])
        descriptor = memref.describe(buffer, 5, shape, [rng.randint(1, 7) for _ in shape])
        index = [rng.randrange(size) for size in shape]
        arguments = (None, *descriptor.arguments[1:], *index)
        assert theirs(*arguments) == mine(*arguments) == descriptor.element(index), text


def test_what_the_type_fixes():
    memref = irlab.memref("memref<?x4x5xi16>", at=(1, 2, 3))
    assert (memref.sizes, memref.strides, memref.offset) == ((None, 4, 5), (20, 5, 1), 0)
    assert memref.byte_offset == 66
    assert irlab.memref("memref<3x?xf32>", at=(1, 1)).byte_offset is None
    narrow = irlab.memref("memref<3xf32>", index_width=32)
    assert narrow.offsets == {
        "allocated": 0,
        "aligned": 8,
        "offset": 16,
        "sizes": 20,
        "strides": 24,
    }


@pytest.mark.parametrize(
    ("text", "at", "code"),
    [
        ("tensor<3xf32>", None, "syntax"),
        ("memref<3x4>", None, "syntax"),
        ("memref<3xf32, strided<[1, 2]>>", None, "syntax"),
        ("memref<8xf32, affine_map<(d0) -> (d0 floordiv 2)>>", None, "unsupported-layout"),
        ("memref<3xf32>", (3,), "out-of-range"),
        ("memref<3xf32>", (0, 0), "argument"),
    ],
)
def test_errors(text, at, code):
    with pytest.raises(irlab.InputError) as raised:
        irlab.memref(text, at=at)
    assert raised.value.diagnostic.code == code


@pytest.mark.parametrize(
    "make_view",
    [
        lambda a: a.reshape(6, 8)[1:4, 1::2],
        lambda a: a.reshape(6, 8).T[::-1],
        lambda a: np.asfortranarray(a.reshape(6, 8))[2:],
        lambda a: np.broadcast_to(a[3:7], (3, 4)),
        lambda a: a.view("i2").reshape(12, 8)[::-3, 1::2],
        lambda a: a.view("i4, i4")["f1"],
        lambda a: a[5, ...],
    ],
)
def test_the_descriptor_of_a_view_reaches_its_elements(make_view):
    view = make_view(np.arange(48, dtype="i4"))
    descriptor = irlab.memref(view)
    load = irlab.jit(descriptor.memref.load_ir())["load"]
    assert [
        load(*descriptor.arguments, *i) for i in np.ndindex(view.shape)
    ] == view.ravel().tolist()


def test_a_view_must_fit_the_type():
    matrix, rows = np.arange(12, dtype="i4").reshape(3, 4), irlab.memref("memref<?x4xi32>")
    assert irlab.jit(rows.load_ir())["load"](*rows.of(matrix[1:]).arguments, 1, 2) == 10
    for view, words in [(matrix[::2], "strides"), (matrix.T, "shape"), (matrix + 0.5, "float64")]:
        with pytest.raises(irlab.InputError, match=words):
            rows.of(view)
    with pytest.raises(irlab.InputError, match="not whole elements"):
        irlab.memref(np.zeros(3, "i1, i4")["f1"])


@pytest.mark.parametrize(
    "text",
    [
        "memref<f32>",
        "memref<2x3xi8, 3>",
        "memref<*xindex>",
        "memref<?xcomplex<f64>>",
        "memref<2xf16, strided<[3], offset: 2>>",
        "memref<2xi1, strided<[?]>>",
    ],
)
def test_the_c_struct_and_the_conventions_match(text):
    memref = irlab.memref(text)
    checks = [f"sizeof(struct Descriptor) == {memref.descriptor.size}"]
    checks += [
        f"offsetof(struct Descriptor, {name}) == {at}" for name, at in memref.offsets.items()
    ]
    source = f"#include <stddef.h>\n#include <stdint.h>\n{c_struct(memref)}\n"
    source += "".join(f'_Static_assert({check}, "");' for check in checks)
    pipe(source, "clang-22 --target=x86_64-linux-gnu -ffreestanding -fsyntax-only -x c -")

    function, ways = f"func.func @f(%m: {text}) {{ return }}", conventions(memref)
    lowered = pipe(function, "mlir-opt-22 --convert-to-llvm", "mlir-translate-22 --mlir-to-llvmir")
    assert (
        ", ".join(f"{t} %{n}" for n, t in enumerate(ways["expanded"].parameters)) + ")" in lowered
    )
    bare = pipe(function, "mlir-opt-22 --convert-func-to-llvm=use-bare-ptr-memref-call-conv")
    assert ("llvm.func" in bare) == (ways["bare_pointer"].parameters is not None)


def test_a_reversed_view_is_in_bounds_where_the_type_has_no_offset():
    view = np.arange(12, dtype="i4").reshape(3, 4)[::-1, ::-2]
    memref = irlab.memref("memref<?x?xi32, strided<[?, ?]>>")
    run = irlab.trace(memref.load_ir(), *memref.of(view).arguments, 2, 1)
    assert (run.fault, run.result) == (None, view[2, 1])
