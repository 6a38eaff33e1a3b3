from importlib import import_module

import numpy as np

import irlab
from tests.book.prose import reading_time


def test_the_run_bears_out_the_claims(lesson):
    assert (
        lesson.score(lesson.WORKED, lesson.unseen).startswith("60 of 60") and lesson.out[0] == 8.5
    )
    assert all(jit == len(lesson.cases) > checked for jit, checked in lesson.passes.values())
    for stages, code in zip(lesson.slips.values(), ["misaligned", "poison"], strict=True):
        faults = [lesson.attempt(stages, case).run.fault for case in lesson.cases]
        assert {fault.code for fault in faults if fault} == {code}
    machine = irlab.assembly(lesson.id_ir, target="x86_64-linux-gnu")
    assert machine.count("rol") == 1 and "movzwl\t(%rsi," in machine
    aligned, anywhere = irlab.assembly(lesson.two_loads, target="riscv32").split("anywhere:")
    assert aligned.count("lw") == 1 and anywhere.count("lbu") == 4
    assert {lesson.numpy_reads(case).dtype for case in lesson.cases} == set(
        map(np.dtype, import_module("puzzles.compiler.cases").NUMBERS)
    )
    strides = [(s, case.view.itemsize) for case in lesson.cases for s in case.view.strides]
    assert any(s < 0 for s, _ in strides) and any(s == 0 for s, _ in strides)
    assert any(s % size for s, size in strides)
    texts = [
        lesson.compile_read(lesson.READS[0], d, lesson.WORKED).split("\n")
        for d in lesson.LAYOUTS.values()
    ]
    assert [line.split()[0] for line in texts[1] if line not in texts[0]] == ["%field"]
    assert "bswap" in "".join(texts[2])
    assert "bswap" not in lesson.compile_read(
        lesson.READS[1], lesson.LAYOUTS["packed, big-endian"], lesson.WORKED
    )
    assert lesson.numpy_reads(lesson.Case("a[i, j].id", lesson.events.T, (0, 2))) is None


def test_the_ir_written_by_hand_agrees_with_numpy(lesson):
    read, out, counts = irlab.jit(lesson.by_hand)["read"], np.zeros(1, "i8"), lesson.counts
    for index, count in enumerate(counts["count"]):
        assert read(out, counts, *counts.shape, *counts.strides, index) and out[0] == count
    assert not read(out, counts, *counts.shape, *counts.strides, -1)

    event = np.zeros((), lesson.event)
    cell = event["hits"]["cell"][1, ...]
    assert irlab.measure(lesson.to_cell).offset == cell.ctypes.data - event.ctypes.data
    view = lesson.events.T
    assert view.strides == lesson.strides
    record = view[2, 1, ...].ctypes.data - view.ctypes.data
    assert irlab.measure(lesson.to_record, *view.strides, 2, 1).offset == record
    assert lesson.parse("a[i, j].hits[1].energy") == (2, ["hits", 1, "energy"])
    assert lesson.signs["signed"](lesson.ones) == lesson.ones.view("i2")[0]
    assert lesson.signs["unsigned"](lesson.ones) == lesson.ones.view("u2")[0]
    assert lesson.big_float["read"](np.array([-0.75], ">f4").view("u1")) == -0.75
    assert [lesson.clip(i, 4) for i in range(-2, 6)] == list(np.clip(range(-2, 6), 0, 3))


def test_each_number_in_the_prose_is_the_runs(lesson, says, path):
    assert "i64 %n0, i64 %s0, i64 %i0" in lesson.id_ir
    says("For axis 0 they are its length `%n0`, its stride `%s0` and the index `%i0`")
    assert lesson.a[0, 0, ...].ctypes.data == lesson.a.ctypes.data
    says("whose indices are all 0")
    assert "%s1" in lesson.to_record and "%s2" not in lesson.to_record
    says("the sum for rank 2")
    assert irlab.explain("%q = getelementptr i8, ptr %p, i64 -1").geps[0].constant == -1
    says("-1 means the element before the first")
    says(reading_time(path))
    assert not says.unchecked()
