import irlab
from tests.book.prose import reading_time


def test_the_run_bears_out_the_claims(lesson):
    assert irlab.llvm_version().startswith("22.")
    assert {irlab.measure(lesson.gep(s)).offset for s in lesson.spellings.values()} == {20}
    assert (
        lesson.canonical.count("getelementptr i8, ptr %p, i64 20\n") == len(lesson.spellings) == 5
    )
    assert "%Order" not in lesson.llvm22 and "inbounds nuw i8, ptr %p, i64 8" in lesson.llvm22
    assert (
        "[10 x [20 x i32]]" in lesson.llvm19.output
        and "inbounds i8, ptr %p, i64 8" in lesson.llvm19.output
    )
    assert (
        "[20 x i32], ptr %p, i64 %i\n" in lesson.llvm22
        and "[80 x i8], ptr %p, i64 %i" in lesson.llvm23.output
    )
    assert irlab.layout(lesson.order, at=24).at.path == (2, 2)
    assert [field.offset for field in irlab.layout(lesson.order).fields] == [0, 8, 16]
    assert "i32 4" in lesson.carried_over and lesson.shared.count("[20 x i32]") == 1
    assert (
        len({irlab.assembly(lesson.gep(f"{t}, ptr %p, i64 3")) for t in ("double", "[8 x i8]")})
        == 1
    )
    assert irlab.assembly(lesson.pair).count("shl") == 1  # the row's offset is computed once
    assert "getelementptr" not in irlab.optimize(lesson.gep(lesson.ACCESSES["p->id"]))


def test_each_number_in_the_prose_is_the_runs(lesson, says, path):
    order = irlab.layout(lesson.order)
    says(
        f"The second quantity is at byte {irlab.measure(lesson.gep(lesson.spellings['%a'])).offset}"
    )
    says(f"an array of {irlab.layout('[20 x i32]').size} bytes anywhere")
    field, element = irlab.layout(lesson.order, at=24).at.path
    says(f"Byte 24 is where element {element} of field {field} starts")
    first, price, counts = order.fields
    says(f"Offset {counts.offset} is the array", f"Offset {first.offset} is the whole order")
    says(f"`double` is aligned to {irlab.layout('double', target='i686-linux-gnu').align}")
    says(f"underlined bytes, {price.offset} to {price.offset + price.size - 1}")
    says(f"The borrowed offset is {irlab.explain(lesson.carried_over).geps[0].constant}")
    check = lesson.stages(lesson.ACCESSES["p[i].counts[j]"], lesson.TARGETS["x86-64"], "")[-2]
    assert check.text.endswith(f"%p + {3 * order.size + counts.offset + 2 * 4}")
    says("`%i` = 3 and `%j` = 2")
    says(reading_time(path))
    assert not says.unchecked()
