import pytest

import irlab


@pytest.mark.parametrize(
    ("byte", "path", "within", "padding"),
    [(0, (0,), 0, False), (2, (), 2, True), (26, (2, 1), 2, True), (35, (2, 1, 1), 3, False)],
)
def test_which_field_holds_a_byte(byte, path, within, padding):
    at = irlab.layout("{ i8, i32, [3 x { i16, double }] }", at=byte).at
    assert (at.path, at.byte, at.padding) == (path, within, padding)


def test_store_size_and_preferred_alignment():
    assert (irlab.layout("i24").store_size, irlab.layout("i24").size) == (3, 4)
    duo = irlab.layout("{ i16, i16 }")
    assert (duo.align, duo.preferred_align) == (2, 8)


def test_huge_and_doubling_types_are_not_expanded():
    assert irlab.layout("[1099511627776 x i32]", at=4 * 2**39 + 1).at.path == (2**39,)
    doubling = "%T0 = type { i8 }\n" + "\n".join(
        f"%T{n + 1} = type {{ %T{n}, %T{n} }}" for n in range(60)
    )
    assert irlab.layout(doubling).size == 2**60


def test_nesting_up_to_the_limit_works():
    deep = irlab.layout("{" * 199 + "i8" + "}" * 199, at=0)
    assert len(deep.at.path) == 199
    assert "1 byte" in str(deep)


@pytest.mark.parametrize(
    ("text", "options", "code", "words"),
    [
        ("%A = type opaque\n{ i8, [2 x %A] }", {}, "unsized-type", "its element is `%A`"),
        ("%A = type { i8, %A }", {}, "unsized-type", "`%A` again"),
        ("i32 (i8)", {}, "unsized-type", "cannot lie in memory"),
        ("%B", {}, "undefined-type", "`%B`"),
        ("{ i8 i32 }", {}, "syntax", "found `i32`"),
        ("{ int }", {}, "syntax", "Did you mean `i32`"),
        ("ptr*", {}, "pointer-to-ptr", "Write `ptr`"),
        ("", {}, "empty", "no type"),
        ("[1 x " * 5000 + "i8", {}, "limit", "200"),
        ("i32", {"at": 4}, "out-of-range", "4 bytes"),
        ("i32", {"datalayout": "e-i32:12"}, "datalayout", "i32:12"),
        ("i32", {"datalayout": "nonsense"}, "datalayout", "nonsense"),
        ("i32", {"target": "pdp11"}, "target", "pdp11"),
        ("i32", {"target": ["avr", "msp430"], "datalayout": "e"}, "usage", "not both"),
    ],
)
def test_errors_name_their_cause(text, options, code, words):
    with pytest.raises(irlab.InputError) as raised:
        irlab.layout(text, **options)
    assert raised.value.diagnostic.code == code
    assert words in str(raised.value)


def test_the_choice_of_layout():
    def field(header, **options):
        return irlab.layout(header + "\n{ i8, i64 }", **options).fields[1].offset

    avr, aligned_to_2 = 'target triple = "avr"', 'target datalayout = "i64:16"'
    assert (field(""), field("", datalayout=""), field(avr)) == (8, 4, 1)
    assert field(f"{avr}\n{aligned_to_2}") == 2
    assert field(aligned_to_2, target="i686-linux-gnu") == 4


def test_which_type_is_meant():
    assert irlab.layout("%Outer = type { i8, %Inner }\n%Inner = type { i64 }").size == 16
    assert irlab.layout("Why is `{ i8, i64 }` so large?").size == 16
