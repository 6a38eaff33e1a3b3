// The fields for arguments and common options. They are a view of the one line of options, which is
// what a link holds: each changes its own words there, and leaves the others as they were written.
window.irlabOptionFields = (form, commands, flagsWithValues) => {
  const line = form.elements.options;
  const fields = [...form.querySelectorAll(".il-options :is(input, select)")];
  const ARGUMENTS = "arguments";
  const WORD = /(?:[^\s'"\\]|\\.?|'[^']*'?|"(?:[^"\\]|\\.?)*"?)+/gs;
  const QUOTED = /\\(.)|'([^']*)'?|"((?:[^"\\]|\\.)*)"?/gs;
  const FLAG = /^(--[^=\s]+)(?:=(.*))?$|^(-(?!inf|nan)[a-zA-Z])(?:=?(\S+))?$/s;
  const setAside = new Map(); // by field, what a command that was chosen since has no use for
  let edit; // the field that is being typed in, with the line before and after

  const unquoted = (word) =>
    word.replace(QUOTED, (_, escaped, single, double) => escaped ?? single ?? double.replace(/\\(["\\])/g, "$1"));
  const quoted = (text) => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`);

  // Each option with its value, and each argument.
  function parts(text) {
    const words = text.match(WORD) ?? [];
    const found = [];
    while (words.length) {
      let written = words.shift();
      if (written === "--") written = [written, ...words.splice(0)].join(" ");
      const [, long, longValue, short, shortValue] = unquoted(written).match(FLAG) ?? [];
      const name = long ?? short ?? ARGUMENTS;
      let value = name === ARGUMENTS ? written : (longValue ?? shortValue);
      if (value === undefined && flagsWithValues.includes(name) && words.length) {
        value = unquoted(words[0]);
        written += ` ${words.shift()}`;
      }
      found.push({ name, value, written });
    }
    return found;
  }

  const joined = (some) => some.map(({ written }) => written).join(" ");
  const partsOf = (name) => parts(line.value).filter((part) => part.name === name);

  // Arguments go last, since all that follows a `--` is one.
  function replaced(text, name, written) {
    const all = [...parts(text).filter((part) => part.name !== name), ...(written ? [{ name, written }] : [])];
    const isArgument = (part) => part.name === ARGUMENTS;
    return joined([...all.filter((part) => !isArgument(part)), ...all.filter(isArgument)]);
  }

  function wordsOf({ name, type, checked, value }) {
    if (type === "checkbox") return checked ? name : "";
    if (name === ARGUMENTS || !value.trim()) return value.trim();
    const separator = !name.startsWith("--") ? "" : value.startsWith("-") ? "=" : " ";
    return name + separator + quoted(value.trim());
  }

  function read(field) {
    const own = partsOf(field.name);
    if (field.type === "checkbox") field.checked = own.length > 0;
    else field.value = field.name === ARGUMENTS ? joined(own) : (own.at(-1)?.value ?? "");
  }

  return {
    has: (control) => fields.includes(control),
    write(field) {
      // A word that is half typed, such as the `-i` of `-inf`, must not stay behind as an option.
      const before = edit?.field === field && edit.after === line.value ? edit.before : line.value;
      line.value = replaced(before, field.name, wordsOf(field));
      edit = { field, before, after: line.value };
    },
    // Shows the fields that have these placeholders, and any other that is in use.
    show(placeholders) {
      if (edit?.after !== line.value) edit = undefined;
      for (const field of fields) {
        if (edit?.field !== field) read(field);
        const placeholder = placeholders[field.name];
        const isInUse = partsOf(field.name).length > 0 || field === document.activeElement;
        field.closest("label").hidden = placeholder === undefined && !isInUse;
        if (field.options) field.options[0].text = placeholder ?? "";
        else field.placeholder = placeholder ?? "";
      }
    },
    // Takes out what this command would refuse, and gives it. Brings back what it takes.
    fit(command) {
      const refused = [];
      for (const { name } of fields) {
        const written = joined(partsOf(name));
        if (Object.hasOwn(commands[command].fields, name)) {
          if (!written && setAside.has(name)) line.value = replaced(line.value, name, setAside.get(name));
          setAside.delete(name);
        } else if (written) {
          setAside.set(name, written);
          refused.push(written);
          line.value = replaced(line.value, name, "");
        }
      }
      return refused.join(" ");
    },
    forget: () => setAside.clear(),
  };
};
