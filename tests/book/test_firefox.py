"""A lesson and the playground in Debian's Firefox, which Playwright cannot drive."""

import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

from tests.lessons import BY_NUMBER, devices
from tests.playground import LOADING
from tests.tools import need

FILL = """
const [field, text] = arguments;
field.value = text;
field.dispatchEvent(new Event("input", { bubbles: true }));
"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    client = Marionette(
        bin=need("firefox-esr"),
        port=port,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
    )
    client.start_session()
    client.timeout.implicit = LOADING / 1000
    yield client
    client.quit(in_app=False)
    client.cleanup()


def find(firefox, selector):
    return firefox.find_element(By.CSS_SELECTOR, selector)


def press(firefox, selector):
    button = find(firefox, selector)
    firefox.execute_script(
        "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", [button]
    )
    button.click()


def wait_for_text(firefox, selector, text):
    wait = Wait(firefox, timeout=LOADING / 1000)
    wait.until(lambda _: text in find(firefox, selector).text, message=f"no `{text}` in {selector}")


def ask(firefox, text, command, options=""):
    for name, value in {"command": command, "options": options, "text": text}.items():
        firefox.execute_script(FILL, [find(firefox, f"[name={name}]"), value])


def test_a_lessons_explorer_and_puzzle(firefox, address):
    path = BY_NUMBER[4]
    firefox.navigate(f"{address}/lessons/{path.stem}.html")
    untouched = find(firefox, ".irlab-explorer .il-view").text
    press(firefox, ".irlab-explorer select option:not(:checked)")
    assert find(firefox, ".irlab-explorer .il-view").text != untouched

    puzzle, _ = devices(path)["puzzle"][0]
    press(firefox, ".irlab-solve [name=open]")
    firefox.execute_script(FILL, [find(firefox, ".irlab-solve [name=answer]"), puzzle.solution])
    press(firefox, ".irlab-solve [name=check]")
    wait_for_text(firefox, ".irlab-solve + div", "✓")


def test_the_playground_with_numpy_and_llvm(firefox, address):
    firefox.navigate(f"{address}/book/playground.html#v=1&text=%5B3%20x%20i16%5D")
    wait_for_text(firefox, ".il-view", "6 bytes")
    assert find(firefox, ".pce-line").get_attribute("data-line") == "1"
    ask(firefox, "[('a', 'u1'), ('b', 'l')]", "dtype", "--align")
    wait_for_text(firefox, ".il-view", "16 bytes")

    press(firefox, ".il-llvm button")
    wait_for_text(firefox, ".il-llvm", "LLVM is loaded.")
    ask(firefox, "define i32 @f() {\n %x = add i32 40, 2\n ret i32 %x\n}", "opt")
    wait_for_text(firefox, ".il-view", "ret i32 42")
    ask(firefox, "int second(int *values) { return values[1]; }", "run", "i32:5,7")
    wait_for_text(firefox, ".il-view", "It returned 7")

    firefox.refresh()
    wait_for_text(firefox, ".il-view", "It returned 7")
