"""A dtype's text means what it would on the target."""

import re

import numpy as np
import pytest

import irlab
from irlab.sizes.targets import known_targets

I686, WINDOWS, BIG_ENDIAN = "i686-linux-gnu", "x86_64-pc-windows-msvc", "s390x-linux-gnu"
# Each pair is a dtype and the C type that NumPy defines it by.
C_TYPES = {
    "l": "long",
    "p": "void *",
    "O": "void *",
    "g": "long double",
    "G": "long double _Complex",
}


def placed(record):
    return record.size, record.align, [(leaf.offset, leaf.size) for leaf in record.leaves]


@pytest.mark.slow
@pytest.mark.parametrize("target", sorted(known_targets()))
def test_sizes_are_clangs_or_are_said_to_be_unknown(target):
    known = {}
    for code, c_type in C_TYPES.items():
        try:
            known[c_type] = irlab.record(f"u1,{code}", align=True, target=target)
        except irlab.InputError as error:
            assert f"the size of `{code}` is not known for {target}" in str(error)
    assert len(known) == 4 or not re.search("linux-gnu|windows|apple", target) or "sparc" in target
    for c_type, record in known.items():
        size, align = record.leaves[1].size, record.align
        holds = f"sizeof({c_type}) == {size} && _Alignof({c_type}) == {align}"
        irlab.clang(f'_Static_assert({holds}, "");', target=target, language="c")


@pytest.mark.parametrize(
    "spec",
    [
        "u1,l,O",
        "u1, 1long, object",
        "[('a', 'u1'), ('b', np.long), ('c', object)]",
        "[('a', 'u1'), ('b', ('l', 1)), ('c', [('d', np.object_)])]",
        "{'names': ['a', 'b', 'c'], 'formats': ['u1', 'L', np.intp]}",
        "word = np.dtype('l')\ndt = np.dtype([('a', 'u1'), ('b', word), ('c', int)])",
        [("a", "u1"), ("b", "l"), ("c", object)],
    ],
    ids=str,
)
@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (None, (24, 8, [(0, 1), (8, 8), (16, 8)])),
        (WINDOWS, (16, 8, [(0, 1), (4, 4), (8, 8)])),
        (I686, (12, 4, [(0, 1), (4, 4), (8, 4)])),
    ],
)
def test_each_spelling_has_the_targets_size(spec, target, expected):
    assert placed(irlab.record(spec, align=True, target=target)) == expected


def test_a_type_that_this_numpy_lacks_keeps_its_name():
    record = irlab.record("O,g,>G", target=I686)
    assert [leaf.description for leaf in record.leaves] == ["O", "float96", ">c24"]
    assert record.struct.text == "{ ptr, [12 x i8], [24 x i8] }"
    assert "Numba could not be asked. If it accepts this record, it sees `[40 x i8]`." in str(
        record
    )


def test_written_offsets_are_checked_by_the_targets_rules():
    text = "{'names': ['a', 'b'], 'formats': ['u1', 'f8'], 'offsets': [0, 4], 'aligned': True}"
    assert placed(irlab.record(text, target=I686)) == (12, 4, [(0, 1), (4, 8)])
    with pytest.raises(irlab.InputError, match="the offset 4 must be a multiple of 8"):
        irlab.record(text)


def test_the_native_byte_order_is_the_targets():
    record = irlab.record("i4,>i4,<i4", target=BIG_ENDIAN)
    assert [leaf.is_swapped for leaf in record.leaves] == [False, False, True]
    assert record.dtype == np.dtype(">i4,>i4,<i4")
    assert "`f2` is byte-swapped" in record.why_no_numba


def test_explain_reads_a_dtype_for_the_modules_target():
    ir = f'target triple = "{I686}"\n%q = getelementptr i8, ptr %p, i32 16'
    assert (
        irlab.explain(ir, type="[('a', 'l'), ('b', 'g'), ('c', 'i4')]").geps[0].source.path == "c"
    )


@pytest.mark.parametrize(
    ("spec", "where", "said"),
    [
        ("np.dtype('u1,f8', **options)", {}, "is not a literal"),
        ("u1,l", {"target": "avr"}, "NumPy runs only where"),
        ("u1,g", {"datalayout": "e-p:32:32"}, "C's `long double`"),
        ("[('a', np.float128)]", {"target": WINDOWS}, "NumPy has no `float128`"),
        ("{'a': ('O', 0), 'b': ('u1', 2)}", {"target": I686}, "overlapping object fields"),
        ("[('a', 'i1', 2000000000), ('b', 'i1', 2000000000)]", {}, r"under 2\^31"),
    ],
)
def test_what_cannot_be_known_or_made_is_refused(spec, where, said):
    with pytest.raises(irlab.InputError, match=said):
        irlab.record(spec, **where)


@pytest.mark.parametrize("target", [None, "x86_64-linux-gnu", I686])
@pytest.mark.parametrize("base", ["i4", "V4"])
def test_fields_that_lie_over_another_type_keep_its_size_and_alignment(base, target):
    spec = [("tag", "u1"), ("word", (base, [("a", "u1"), ("b", "i2"), ("c", "u1")]))]
    wanted = placed(irlab.record(np.dtype(spec, align=True)))
    for given in (spec, str(spec)):
        assert placed(irlab.record(given, align=True, target=target)) == wanted
    assert placed(irlab.record(f"np.dtype({spec}, align=True)", target=target)) == wanted


def test_a_shape_needs_no_brackets():
    assert placed(irlab.record("u1,2,3l,O", target=I686)) == (29, 1, [(0, 1), (1, 24), (25, 4)])


def test_one_targets_alignment_does_not_follow_a_dtype_to_another():
    assert irlab.record(irlab.record("u1,f8", target=I686).dtype, align=True).size == 16


@pytest.mark.parametrize(
    ("inner", "expected"),
    [
        ({"offsets": [0, 1]}, (10, 1, [(0, 1), (1, 1), (2, 8)])),
        ({"itemsize": 24}, (32, 8, [(0, 1), (8, 1), (16, 8)])),
    ],
)
def test_an_inner_dictionary_is_aligned_as_an_outer_one_is(inner, expected):
    inner = {"names": ["x", "y"], "formats": ["u1", "f8"], **inner}
    spec = [("a", "u1"), ("b", inner)]
    for given in (spec, str(spec), f"b = np.dtype({inner})\nc = [('a', 'u1'), ('b', b)]"):
        assert placed(irlab.record(given, align=True)) == expected
