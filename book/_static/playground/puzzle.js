// Lets a reader solve a puzzle in the page. Python is not loaded until one is opened or checked.
for (const box of document.querySelectorAll(".irlab-solve")) {
  const form = box.querySelector("form");
  const { answer, restart, undo } = form.elements;
  const [opener, status, notice, unseen] = ["[name=open]", ".il-status", ".il-notice", ".il-unseen"].map(
    (selector) => box.querySelector(selector),
  );
  const verdict = box.nextElementSibling;
  const puzzle = box.querySelector(":scope > script").textContent;
  const [starter, first] = [answer.defaultValue, verdict.innerHTML];
  let judged = starter; // the answer that the verdict is about
  let asked; // the answer that was last sent to be checked
  let discarded; // what "Undo" brings back

  function open() {
    opener.hidden = true;
    form.hidden = false;
    // The form takes the place of the cell's code.
    box.closest(".cell")?.classList.add("irlab-solving");
    verdict.setAttribute("aria-live", "polite");
  }

  function refresh() {
    verdict.classList.toggle("il-stale", answer.value !== judged);
    undo.hidden = discarded === undefined;
  }

  function save() {
    refresh();
    // The starter is not stored, since a later edition may have a better one.
    const own = answer.value === starter ? undefined : answer.value;
    const record = { answer: own, checked: answer.value === asked, discarded };
    const isKept = irlabStore.write(form.dataset.exercise, (own ?? discarded) === undefined ? null : record);
    const warning = isKept ? "" : "This browser will not keep your answer when you leave the page.";
    if (notice.textContent !== warning) notice.textContent = warning;
  }

  function show({ html, needs }, about) {
    unseen.hidden = needs !== "llvm";
    // The hints that were open stay open.
    const open = new Set([...verdict.querySelectorAll("[open] > summary")].map((s) => s.textContent));
    verdict.innerHTML = html;
    for (const summary of verdict.querySelectorAll("summary")) {
      summary.parentElement.open = open.has(summary.textContent);
    }
    judged = about;
    refresh();
  }

  async function check() {
    const text = (asked = answer.value);
    judged = undefined;
    save();
    const reply = await irlabPython.ask({ puzzle, answer: text }, status);
    if (reply && text === asked) show(reply, text);
  }

  // Whatever this replaces can be brought back, unless it is only the starter.
  function replaceAnswer(text) {
    discarded = answer.value === starter ? undefined : answer.value;
    answer.value = text;
    answer.focus();
    asked = undefined;
    show({ html: first }, starter);
    save();
  }

  opener.addEventListener("click", () => {
    open();
    answer.focus();
    irlabPython.load(status);
  });
  answer.addEventListener("input", save);
  restart.addEventListener("click", () => {
    if (answer.value !== starter) return replaceAnswer(starter);
    asked = undefined;
    show({ html: first }, starter);
  });
  undo.addEventListener("click", () => replaceAnswer(discarded));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });
  form.addEventListener("irlab-again", check);
  addEventListener("irlab-llvm", () => {
    // An answer that has been edited since is checked when its writer asks.
    if (answer.value === asked) check();
    unseen.hidden = true;
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });

  const stored = irlabStore.read(form.dataset.exercise);
  if (typeof stored.discarded === "string") discarded = stored.discarded;
  if (typeof stored.answer === "string") answer.value = stored.answer;
  if (answer.value !== starter || discarded !== undefined) open();
  refresh();
  // A verdict is worked out again, so that it is this edition's.
  if (answer.value !== starter && stored.checked) check();
}
