"""A lesson and the playground in Debian's Firefox."""

import pytest

from tests.firefox import firefox_tab
from tests.lessons import BY_NUMBER, devices


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with firefox_tab(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


def ask(tab, text, command, options=""):
    for name, value in {"command": command, "options": options, "text": text}.items():
        tab.fill(f".irlab-playground [name={name}]", value)


def test_a_lessons_explorer_and_puzzle(tab, address):
    path = BY_NUMBER[4]
    tab.open(f"{address}/lessons/{path.stem}.html")
    untouched = tab.text(".irlab-explorer .il-view")
    other = tab.on(".irlab-explorer option:not(:checked)", "return element.value")
    tab.fill(".irlab-explorer select", other)
    assert tab.text(".irlab-explorer .il-view") not in ("", untouched)

    puzzle, _ = devices(path)["puzzle"][0]
    tab.click(".irlab-solve [name=open]")
    tab.fill(".irlab-solve [name=answer]", puzzle.solution)
    tab.click(".irlab-solve [name=check]")
    tab.expect(".irlab-solve + div", "✓")


def test_the_playground_with_numpy_and_llvm(tab, address):
    tab.open(f"{address}/book/playground.html#v=1&text=%5B3%20x%20i16%5D")
    tab.expect(".il-view", "6 bytes")
    tab.expect(".pce-line", "[3 x i16]")
    ask(tab, "[('a', 'u1'), ('b', 'l')]", "dtype", "--align")
    tab.expect(".il-view", "16 bytes")

    tab.click(".il-llvm button")
    tab.expect(".il-llvm", "LLVM is loaded.")
    ask(tab, "define i32 @f() {\n %x = add i32 40, 2\n ret i32 %x\n}", "opt")
    tab.expect(".il-view", "ret i32 42")
    ask(tab, "int second(int *values) { return values[1]; }", "run", "i32:5,7")
    tab.expect(".il-view", "It returned 7")

    tab.reload()
    tab.expect(".il-view", "It returned 7")
