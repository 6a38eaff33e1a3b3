import random

import numpy as np
import pytest

import irlab
from irlab import show
from tests.generate import random_indices, random_type
from tests.pages import label_faults

HOSTILE = "<img src=x onerror=alert(1)>&amp;\\N\x1b[2J"


def hostile_figures():
    name = f'%"{HOSTILE}"'
    array = np.zeros(2, [(HOSTILE + '"', "i8")])
    return [
        irlab.explain(
            f"{name} = type {{ i8 }}\n{name} = getelementptr {name}, ptr {name}, i8 {name}"
        ),
        irlab.explain(f"%q = getelementptr {name}, ptr %p"),
        irlab.layout(f"{name} = type {{ i8 }}\n{{ {name} }}", at=0),
        irlab.record(array),
        show.records(array, read=(0, HOSTILE + '"')),
        show.type_tree(f'%"<b>&amp;\\N" = type {{ i8 }}\n{{ {name}, %"<b>&amp;\\N" }}'),
        show.table([HOSTILE], [[f"`{HOSTILE}`"]]),
        show.code(f"; {HOSTILE}", HOSTILE),
    ]


def test_names_stay_text(browser):
    figures = hostile_figures()
    page = browser.new_page()
    page.set_content("".join(figure._repr_html_() for figure in figures))
    assert page.locator("img, [onerror], svg b").count() == 0
    for text in page.locator(".irlab").all_text_contents():
        assert "<img" in text or "<i…" in text
    assert '%"<b>&amp;\\N"' in page.locator("svg").text_content()
    assert not any("\x1b" in str(figure) for figure in figures)


@pytest.mark.parametrize("width", [340, 500, 680, 900])
def test_no_label_is_clipped_or_overlaps(browser, width):
    rng = random.Random(width)
    figures = [irlab.layout("{ i8, [1048576 x i32], i1, " + "i16, " * 40 + "double }")]
    for _ in range(40):
        definitions = []
        shape = random_type(rng, definitions)
        indices = ", ".join(random_indices(rng, shape, ["i64 %index"]))
        text = "\n".join(definitions)
        figures.append(irlab.explain(f"{text}\n%q = getelementptr {shape.text}, ptr %p, {indices}"))
        figures.append(irlab.layout(f"{text}\n{shape.text}"))
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.set_content("".join(figure._repr_html_() for figure in figures))
    assert page.locator(".il-cell").count() > 200
    assert label_faults(page) == []


def test_focusing_an_index_lights_its_partners_only(browser):
    page = browser.new_page()
    page.set_content(irlab.explain("getelementptr [4 x i8], ptr %p, i64 1, i64 2")._repr_html_())
    page.locator(".il-chip.il-k1").first.focus()
    outline = "cell => getComputedStyle(cell).outlineStyle"
    assert [page.locator(f".il-cell.il-k{key}").evaluate(outline) for key in (0, 1)] == [
        "none",
        "solid",
    ]


def test_a_false_claim_cannot_be_shown():
    with pytest.raises(AssertionError, match="two is three"):
        show.check(False, "two is three")


def test_bad_news_is_checked_too_and_gets_no_tick():
    figure = show.check(True, "the sum is wrong", bad=True)
    assert figure.text == "✗ the sum is wrong" and "il-good" not in figure.html
    with pytest.raises(AssertionError, match="the sum is wrong"):
        show.check(False, "the sum is wrong", bad=True)


def test_a_memref_with_no_elements_is_drawn_however_long_its_other_dimension():
    empty = irlab.memref("memref<?x?xi8>").describe(np.zeros(4, "i1"), 0, (0, 2**40), (1, 1))
    assert "The buffer has 4 elements." in str(empty)
