// Tells the reader how Python is doing, in the element of the caller that is being served.
window.irlabStatus = (() => {
  let status;

  function tell(state, text = "", ...controls) {
    status.dataset.state = state;
    status.firstChild.textContent = text;
    status.lastChild.replaceChildren(...controls);
  }

  function moveTo(element) {
    if (element === status) return;
    if (!element.firstChild) {
      element.innerHTML = '<span role="status"></span><span class="il-actions"></span>';
    }
    const former = status;
    status = element;
    // These two are about the former caller's request. The other states are Python's own.
    if (!former || ["broken", "stopped"].includes(former.dataset.state)) return;
    tell(former.dataset.state, former.firstChild.textContent, ...former.lastChild.children);
    former.firstChild.textContent = "";
    delete former.dataset.state;
  }

  function button(label, onclick) {
    const element = Object.assign(document.createElement("button"), { type: "button" });
    element.textContent = label;
    element.onclick = () => {
      // The button is about to go.
      const box = element.closest(".irlab-playground, .irlab-solve");
      (box?.querySelector("[contenteditable]") ?? box?.querySelector("textarea"))?.focus({ preventScroll: true });
      onclick();
    };
    return element;
  }

  function progress(label, value, max) {
    const bar = Object.assign(document.createElement("progress"), { max, value });
    bar.setAttribute("aria-label", label);
    return bar;
  }

  // For a request that got no reply. It is the caller who asks again, with its latest text.
  function tellUnanswered(state, text) {
    const caller = status;
    const again = () => caller.dispatchEvent(new Event("irlab-again", { bubbles: true }));
    tell(state, text, button("Run again", again));
  }

  return {
    tell,
    tellUnanswered,
    moveTo,
    button,
    progress,
    get element() {
      return status;
    },
  };
})();
