// The playground's controls. What they or a link hold only ever goes into a `value` or a text node.
(() => {
  const box = document.querySelector(".irlab-playground");
  const form = box.querySelector("form");
  const [notice, hint] = [".il-notice", "#options-hint"].map((selector) => box.querySelector(selector));
  const { examples, commands, flagsWithValues } = JSON.parse(box.querySelector(":scope > script").textContent);
  const controls = form.elements;
  const NAMES = Object.keys(examples[0].question);
  const LONGEST_LINK = 500_000; // browsers refuse addresses not far above this
  const fields = irlabOptionFields(form, commands, flagsWithValues);
  const view = irlabAnswer(box, commands, (reply) => {
    picked = reply.command;
    showControls();
  });
  const automatic = controls.command.options[0];
  const otherTarget = controls.target.lastElementChild; // its value is what the triple's field holds
  let picked; // the command of the last reply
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

  function fill({ text, command, target, options }) {
    irlabEditor.replaceText(text);
    controls.options.value = options;
    fields.forget();
    controls.command.value = command;
    if (controls.command.value !== command) controls.command.add(new Option(command, command, false, true));
    otherTarget.value = controls.triple.value = target;
    controls.target.value = target; // the first option that has it
    if (!otherTarget.selected) otherTarget.value = controls.triple.value = "";
  }

  function showControls() {
    const isAutomatic = automatic.selected;
    const name = isAutomatic ? picked : controls.command.value;
    const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
    // Given arguments, the automatic choice turns from explaining a function to running it.
    const toRun = isAutomatic && name === "explain" ? commands.auto.fields : {};
    fields.show({ ...toRun, ...command?.fields });
    automatic.text = commands.auto.title + (isAutomatic && command ? ` (${command.title})` : "");
    hint.textContent = command?.hint ?? "";
    controls.triple.closest("label").hidden = !otherTarget.selected;
  }

  function answer() {
    const question = current();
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
    showControls();
    view.ask(question, examples[known]?.reply);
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
      view.clear();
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
    const isOwnQuestion = [controls.target, controls.triple].includes(changed) && text !== example.text;
    if (command !== example.command || isOwnQuestion) controls.options.value = "";
  }

  function fitOptions() {
    const command = controls.command.value;
    if (automatic.selected || !Object.hasOwn(commands, command)) return;
    const refused = fields.fit(command);
    if (refused) notice.textContent = `Set aside until you pick a command that takes it: ${refused}`;
  }

  form.addEventListener("input", ({ target }) => {
    let isKept = false;
    notice.textContent = "";
    if (fields.has(target)) fields.write(target);
    if (target === controls.triple) otherTarget.value = target.value.trim();
    if (target === controls.command) fitOptions();
    if (target !== controls.example && target !== controls.options) dropLeftoverTargets(target);
    if (target === controls.example) {
      fill(examples[target.value]?.question ?? (otherOption.selected ? other : own));
      view.clearVerdict();
    } else if (exampleOf(current()) < 0 && (target === controls.text || ownOption.selected)) {
      own = current();
      isKept = irlabStore.write("playground", own);
    }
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
  box.addEventListener("irlab-again", answer);
  window.addEventListener("irlab-llvm", answer);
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
    view.clear();
  }
  answer();
})();
