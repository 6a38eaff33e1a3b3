// Switches an explorer between the states that were computed when the book was built.
(() => {
  const parsed = new WeakMap();

  // The controls before a slider decide which positions it has.
  function fit(slider, positions) {
    const [min, max] = [positions[0], positions.at(-1)];
    Object.assign(slider, { min, max, step: positions[1] - min || 1, value: slider.value });
    slider.nextElementSibling.value = slider.value;
    for (const button of slider.closest(".il-stepper")?.querySelectorAll("button") ?? []) {
      button.setAttribute("aria-disabled", slider.valueAsNumber === (button.value < 0 ? min : max));
    }
  }

  function redraw(event) {
    const explorer = event.target.closest?.(".irlab-explorer");
    if (!explorer || !event.target.closest(".il-controls")) return;
    if (!parsed.has(explorer)) {
      parsed.set(explorer, JSON.parse(explorer.querySelector(":scope > script").textContent));
    }
    const { lines, states } = parsed.get(explorer);
    let node = states;
    for (const control of explorer.querySelectorAll(".il-controls :is(select, input)")) {
      if (!control.options) fit(control, Object.keys(node).map(Number).sort((a, b) => a - b));
      node = node[control.options ? control.selectedIndex : control.value];
    }
    explorer.querySelector(".il-view").innerHTML = node.figure.map((n) => lines[n]).join("");
  }

  document.addEventListener("click", (event) => {
    if (!event.target.matches?.(".il-stepper > button")) return;
    const slider = event.target.parentElement.querySelector("input");
    slider.valueAsNumber += event.target.value * slider.step;
    redraw(event);
  });
  document.addEventListener("input", redraw, true);
  document.addEventListener("change", redraw, true);
})();

// myst-nb labels each fold "Toggle hidden content", which hides its real text from screen readers.
document.addEventListener("DOMContentLoaded", () => {
  for (const fold of document.querySelectorAll(".cell summary")) fold.removeAttribute("aria-label");
});
