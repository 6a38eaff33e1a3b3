// The playground's text box: its line numbers, the lines at fault, and their fixes.
// It is a plain textarea until prism-code-editor has loaded, and stays one if that is missing.
window.irlabEditor = (() => {
  const { src } = document.currentScript;
  const box = document.querySelector(".il-editor");
  const list = document.querySelector(".il-marks");
  const MOST_LISTED = 3;
  let textarea = box.querySelector("textarea");
  let editor;
  let marked = { text: "", marks: [] };
  let replacement; // the text that a menu or a link last put in
  let isEdited = false; // since then

  async function addLineNumbers(folder) {
    const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet" });
    sheet.href = new URL("layout.css", folder);
    const styled = new Promise((onload, onerror) => Object.assign(sheet, { onload, onerror }));
    document.head.append(sheet);
    const [{ createEditor }] = await Promise.all([import(new URL("index.js", folder)), styled]);
    const plain = textarea;
    const hadFocus = document.activeElement === plain;
    editor = createEditor(box, { value: plain.value, wordWrap: true, tabSize: 8 });
    textarea = Object.assign(editor.textarea, { name: plain.name, id: plain.id });
    textarea.setSelectionRange(plain.selectionStart, plain.selectionEnd);
    plain.remove();
    if (hadFocus) textarea.focus();
    if (marked.text === textarea.value) markLines();
  }

  function markLines() {
    if (!editor) return;
    for (const line of box.querySelectorAll("[data-mark]")) delete line.dataset.mark;
    for (const { line, severity } of marked.marks) {
      const { dataset } = editor.lines[line] ?? {};
      if (dataset && dataset.mark !== "error") dataset.mark = severity;
    }
  }

  function select(line) {
    const lines = textarea.value.split("\n", line);
    const end = lines.join("\n").length;
    textarea.focus({ preventScroll: Boolean(editor) });
    textarea.setSelectionRange(end - lines.at(-1).length, end);
    editor?.lines[line].scrollIntoView({ block: "nearest" });
  }

  function applyFix(text, { line, fix }) {
    if (text !== textarea.value) return;
    select(line);
    // Unlike `setRangeText`, this is an edit like the reader's own, which Ctrl+Z takes back.
    document.execCommand("insertText", false, fix);
  }

  function button(className, textContent, title, onclick) {
    const properties = { type: "button", className, textContent, title, onclick };
    return Object.assign(document.createElement("button"), properties);
  }

  function listMarks() {
    const { text } = marked;
    const lines = [...new Set(marked.marks.map(({ line }) => line))];
    const items = lines.slice(0, MOST_LISTED).flatMap((line) => {
      const marks = marked.marks.filter((mark) => mark.line === line);
      const { severity, message } = marks.find((mark) => mark.severity === "error") ?? marks[0];
      const label = `${severity === "error" ? "Error" : "Warning"} on line ${line}`;
      const goTo = button(`il-${severity}`, label, message, () => select(line));
      const fixable = marks.find((mark) => mark.fix);
      if (!fixable) return [goTo];
      return [goTo, button("il-fix", `Fix line ${line}`, fixable.fix.trim(), () => applyFix(text, fixable))];
    });
    const more = lines.length > MOST_LISTED ? ["and more"] : [];
    list.replaceChildren(...items, ...more);
  }

  // A browser would apply the edits of an earlier text to this one.
  box.addEventListener("beforeinput", (event) => {
    const isPastStart = event.inputType === "historyUndo" && textarea.value === replacement;
    if (isPastStart || (event.inputType === "historyRedo" && !isEdited)) event.preventDefault();
  });
  // Until the next answer, the buttons are about a text that is gone.
  box.addEventListener("input", () => {
    isEdited = true;
    for (const item of list.children) item.disabled = marked.text !== textarea.value;
  });
  if (!irlabDownloads.editor) {
    box.previousElementSibling.append(" (this copy of the book was built without line numbers)");
  } else if (location.protocol !== "file:") {
    addLineNumbers(new URL(irlabDownloads.editor, src)).catch(() => {
      document.querySelector(".il-notice").textContent = "The editor's line numbers could not be loaded.";
    });
  }

  return {
    replaceText(text) {
      if (text === textarea.value) return;
      textarea.value = text;
      [replacement, isEdited] = [textarea.value, false];
      textarea.setSelectionRange(0, 0);
      editor?.update();
      (editor?.container ?? textarea).scrollTop = 0;
      this.mark(textarea.value, []);
    },
    // Marks count in the text that was asked about, and in no other.
    mark(text, marks) {
      if (text !== textarea.value) return;
      marked = { text, marks };
      markLines();
      listMarks();
    },
  };
})();
