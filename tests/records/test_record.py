import random

import numpy as np
import pytest

import irlab

FORMATS = ["?", "i1", "u2", ">i4", "i8", "f2", "f4", "f8", "c8", "c16", "S5", "U3", "M8[s]", "V3"]


def random_dtype(rng, depth=2):
    def member():
        base = random_dtype(rng, depth - 1) if depth and rng.random() < 0.2 else rng.choice(FORMATS)
        return (base, rng.choice([(), (), (3,), (2, 2)]))

    fields = [(f"f{number}", *member()) for number in range(rng.randint(1, 4))]
    dtype = np.dtype(fields, align=rng.random() < 0.5)
    return dtype[list(dtype.names[::2])] if rng.random() < 0.3 else dtype


def test_the_matching_struct_has_numpys_layout():
    rng = random.Random(9)
    for _ in range(300):
        dtype = random_dtype(rng)
        record = irlab.record(dtype)
        struct = irlab.layout(str(record.struct))
        assert struct.size == record.size == dtype.itemsize
        placed = {(field.offset, field.size) for field in struct.fields}
        assert {(dtype.fields[name][1], dtype[name].itemsize) for name in dtype.names} <= placed
        assert sum(part.size for part in (*record.leaves, *record.gaps)) == dtype.itemsize


def test_overlapping_fields_have_no_struct():
    record = irlab.record({"names": ["a", "b"], "formats": ["u4", "u2"], "offsets": [0, 2]})
    assert record.struct is None
    assert "`a` and `b` overlap" in record.why_no_struct


def test_a_title_is_not_a_second_field():
    record = irlab.record([(("Air temperature", "t"), "f4"), ("rh", "u2")])
    assert [(f.name, f.offset) for f in record.fields] == [("t", 0), ("rh", 4)]
    assert record["Air temperature"] == record["t"]


@pytest.mark.parametrize(("spec", "code"), [("f8", "not-a-record"), ([("a", "q9")], "dtype")])
def test_what_is_no_record(spec, code):
    with pytest.raises(irlab.InputError) as raised:
        irlab.record(spec)
    assert raised.value.diagnostic.code == code


def test_a_printed_dtype_reads_back():
    rng = random.Random(4)
    for dtype in (random_dtype(rng, 0) for _ in range(60)):
        assert irlab.record(repr(dtype)).dtype == irlab.record(str(dtype)).dtype == dtype


@pytest.mark.parametrize(
    "text",
    [
        "open('{}', 'w')",
        "np.dtype([('a', open('{}', 'w').name)])",
        "[('a', 'i4')] + [open('{}', 'w')]",
        "[('a', np.save)]",
    ],
)
def test_a_dtype_is_never_evaluated(text, tmp_path):
    with pytest.raises(irlab.InputError, match="nothing here is evaluated"):
        irlab.record(text.format(tmp_path / "made"))
    assert not (tmp_path / "made").exists()


def test_numba_names_the_field_that_it_refuses():
    record = irlab.record([("a", "i4"), ("b", [("c", ">u2")], 2)])
    assert record.numba_type is None
    assert "`b.c` is byte-swapped" in record.why_no_numba


def placed(record):
    return record.size, record.align, [(leaf.name, leaf.offset) for leaf in record.leaves]


def prints_faithfully(dtype):
    """NumPy's text gives an inner record the outer one's `align`, and a view its parent's."""
    records = [dtype, *(dtype[name].base for name in dtype.names if dtype[name].base.names)]
    return all(
        (record.alignment > 1) == record.isalignedstruct == dtype.isalignedstruct
        for record in records
    )


@pytest.mark.parametrize("target", [None, "i686-linux-gnu", "avr"])
@pytest.mark.parametrize("align", [False, True])
def test_a_dtype_and_its_text_agree(align, target):
    rng, compared = random.Random(5), 0
    for dtype in (random_dtype(rng, 1) for _ in range(150)):
        if prints_faithfully(dtype):
            text, given = (
                irlab.record(d, align=align, target=target) for d in (repr(dtype), dtype)
            )
            assert placed(text) == placed(given), dtype
            compared += 1
    assert compared > 75


def random_fields(rng, depth=1):
    def member():
        return (
            random_fields(rng, depth - 1) if depth and rng.random() < 0.2 else rng.choice(FORMATS)
        )

    return [(f"f{n}", member(), rng.choice([(), (), (3,)])) for n in range(rng.randint(1, 4))]


def test_aligning_is_numpys_by_default_and_llvms_on_any_target():
    rng = random.Random(6)
    for fields in (random_fields(rng) for _ in range(100)):
        ours, theirs = irlab.record(fields, align=True), np.dtype(fields, align=True)
        assert (ours.dtype, ours.align, ours.dtype.alignment) == (theirs, *[theirs.alignment] * 2)
        for target in ("i686-linux-gnu", "i686-pc-windows-msvc", "msp430", "avr"):
            record = irlab.record(fields, align=True, target=target)
            assert "<{" not in record.struct.text
            assert irlab.layout(record.struct.text, target=target).align == record.align


@pytest.mark.parametrize("spec", ["u1,f8", "np.dtype('u1,f8', align=True)"])
def test_aligning_follows_the_target(spec):
    record = irlab.record(spec, align="align" not in spec, target="i686-linux-gnu")
    assert placed(record) == (12, 4, [("f0", 0), ("f1", 4)])
    assert "multiple of 4" in record.gaps[0].reason
    assert str(record).endswith("Layout: i686-linux-gnu")


@pytest.mark.parametrize(("offset", "align"), [(16, 8), (3, 1)])
def test_aligning_keeps_explicit_offsets(offset, align):
    spec = {"names": ["a", "b"], "formats": ["u1", "f8"], "offsets": [0, offset]}
    for given in (spec, str(spec), np.dtype(spec)):
        record = irlab.record(given, align=True)
        assert placed(record) == (offset + 8, align, [("a", 0), ("b", offset)])


def test_written_offsets_are_kept_even_where_numpy_would_pick_them():
    text = "{'names': ['a', 'b'], 'formats': ['u1', 'f8'], 'offsets': [0, 1]}"
    assert irlab.record(text, align=True)["b"].offset == 1


def test_a_dtype_with_the_hosts_sizes_is_not_aligned_for_another_target():
    with pytest.raises(irlab.InputError, match="another size on the target"):
        irlab.record(np.dtype("u1,O"), align=True, target="i686-linux-gnu")
