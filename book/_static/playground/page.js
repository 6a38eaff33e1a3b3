// The playground's controls. What they or a link hold only ever goes into a `value` or a text node.
(() => {
  const box = document.querySelector(".irlab-playground");
  const form = box.querySelector("form");
  const [view, status, notice, hint] = [".il-view", ".il-status", ".il-notice", "#options-hint"].map(
    (selector) => box.querySelector(selector),
  );
  const { examples, hints } = JSON.parse(box.querySelector(":scope > script").textContent);
  const controls = form.elements;
  const NAMES = Object.keys(examples[0].question);
  const LONGEST_LINK = 500_000; // browsers refuse addresses not far above this
  let asked = 0;
  let shown = 0;
  let linkTimer;
  const EMPTY = irlabLink.read("#v=1");
  const stored = irlabStore.read("playground");
  // The reader's own text is kept while they look at an example or follow a link.
  let own = NAMES.every((name) => typeof stored[name] === "string") ? stored : EMPTY;
  let other; // the last link or changed example
  const [ownOption, otherOption] = [controls.example.options[0], new Option("Link or changed example", "")];

  const same = (a, b) => NAMES.every((name) => a[name] === b[name]);
  const exampleOf = (question) => examples.findIndex((example) => same(example.question, question));
  const current = () => Object.fromEntries(NAMES.map((name) => [name, controls[name].value]));

  function fill(question) {
    for (const name of NAMES) {
      const [control, value] = [controls[name], question[name]];
      control.value = value;
      if (control.options && control.value !== value) control.add(new Option(value, value, false, true));
    }
  }

  function show(html, number) {
    if (html === null || number < shown) return;
    shown = number;
    view.innerHTML = html;
    view.classList.toggle("il-stale", number < asked);
  }

  function answer() {
    const question = current();
    const number = ++asked;
    const known = exampleOf(question);
    if (known >= 0) {
      controls.example.value = known;
    } else if (same(question, own)) {
      ownOption.selected = true;
    } else {
      other = question;
      controls.example.add(otherOption);
      otherOption.selected = true;
    }
    controls.text.rows = Math.min(Math.max(question.text.split("\n", 20).length + 1, 5), 18);
    hint.textContent = Object.hasOwn(hints, question.command) ? hints[question.command] : "";
    view.classList.add("il-stale");
    if (known >= 0) show(examples[known].html, number);
    // An example is asked all the same, which loads the code that its first edit will need.
    irlabPython.ask(question, status).then((reply) => known < 0 && reply && show(reply.html, number));
  }

  function writeLink() {
    clearTimeout(linkTimer);
    const fragment = irlabLink.write(current());
    const fits = fragment.length <= LONGEST_LINK;
    history.replaceState({ own: same(current(), own) }, "", fits ? fragment : location.pathname);
    if (!fits) notice.textContent = "This input is too long to keep in a link.";
    return fits;
  }

  function readLink() {
    notice.textContent = "";
    try {
      const question = irlabLink.read(location.hash);
      if (!question) return false;
      clearTimeout(linkTimer);
      if (history.state?.own) own = question; // another tab may have stored its text since
      fill(question);
      view.replaceChildren();
      return true;
    } catch {
      notice.textContent = "This link is from a newer edition of the book, and cannot be read here.";
      return false;
    }
  }

  // An example's `--target` is for its own comparison, and would otherwise outrank the Target menu.
  function dropLeftoverTargets(changed) {
    const { text, command, options } = current();
    const example = examples.find(({ question }) => question.options === options)?.question;
    if (!example || !/--target|--datalayout/.test(options)) return;
    const isOwnQuestion = changed === controls.target && text !== example.text;
    if (command !== example.command || isOwnQuestion) controls.options.value = "";
  }

  form.addEventListener("input", ({ target }) => {
    let isKept = false;
    if (target !== controls.example && target !== controls.options) dropLeftoverTargets(target);
    if (target === controls.example) {
      fill(examples[target.value]?.question ?? (otherOption.selected ? other : own));
    } else if (exampleOf(current()) < 0 && (target === controls.text || ownOption.selected)) {
      own = current();
      isKept = irlabStore.write("playground", own);
    }
    notice.textContent = "";
    answer();
    // Browsers limit how often the address may change. Until it does, a reload must not find the
    // older text there.
    clearTimeout(linkTimer);
    linkTimer = setTimeout(writeLink, 300);
    if (isKept && location.hash) history.replaceState(null, "", location.pathname);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  controls.copy.addEventListener("click", async () => {
    if (!writeLink()) return;
    try {
      await navigator.clipboard.writeText(location.href);
      notice.textContent = "The link is copied.";
    } catch {
      notice.textContent = "Copy the link from the address bar.";
    }
  });
  window.addEventListener("hashchange", () => {
    // Going back past an anchor must not bring back an older draft.
    if (history.state?.own) {
      fill(own);
      writeLink();
    } else if (!readLink()) {
      return;
    }
    answer();
  });

  if (!readLink() && own.text) {
    fill(own);
    view.replaceChildren();
  }
  answer();
})();
