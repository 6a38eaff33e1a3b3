// Asks Python the playground's question, and shows the reply and then LLVM's own verdict.
window.irlabAnswer = (box, commands, onreply) => {
  const [view, status, verdict, offer] = [".il-view", ".il-status", ".il-llvm-verdict", ".il-llvm"].map(
    (selector) => box.querySelector(selector),
  );
  const PAUSE = 600; // ms without typing. A keystroke would have to wait for a verdict under way.
  let asked = 0;
  let shown = 0;
  let verdictTimer;

  function show(question, reply, number) {
    if (number < shown) return;
    shown = number;
    view.innerHTML = reply.html;
    view.classList.toggle("il-stale", number < asked);
    offer.classList.toggle("il-needed", reply.needs === "llvm");
    irlabEditor.mark(question.text, reply.marks ?? []);
    if (number === asked) onreply(reply);
  }

  async function askForVerdict(question, marks, number) {
    const reply = await irlabPython.ask({ ...question, verdict: true }, status);
    if (number < asked) return;
    showVerdict(reply?.html ?? "");
    irlabEditor.mark(question.text, [...marks, ...(reply?.marks ?? [])]);
  }

  function showVerdict(html) {
    verdict.innerHTML = html;
    verdict.classList.remove("il-stale");
  }

  return {
    clear() {
      view.replaceChildren();
      showVerdict("");
    },
    clearVerdict: () => showVerdict(""),
    // `stored` is the reply that the book's build gave, without LLVM.
    async ask(question, stored) {
      const number = ++asked;
      clearTimeout(verdictTimer);
      for (const part of [view, verdict]) part.classList.add("il-stale");
      const isKnown = stored && !(stored.needs && irlabPython.hasLLVM);
      if (isKnown) show(question, stored, number);
      // An example is asked all the same, which loads the code that its first edit will need.
      const reply = await irlabPython.ask(question, status);
      if (reply && !isKnown) show(question, reply, number);
      if (number < asked) return;
      if (!reply && !isKnown) view.replaceChildren(); // stopped, and what shows is an older answer
      // Where LLVM gave the answer, that is its verdict.
      const isOurs = reply?.command && !reply.restart && !commands[reply.command].needs_llvm;
      if (!isOurs || !irlabPython.hasLLVM) return showVerdict("");
      const answered = { ...question, command: reply.command };
      verdictTimer = setTimeout(askForVerdict, PAUSE, answered, reply.marks, number);
    },
  };
};
