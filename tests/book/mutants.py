"""Small changes to a solution's text, whether that is IR or Python that writes IR."""

import itertools
import re

PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
FAMILIES = [
    PREDICATES,
    ["i8", "i16", "i32", "i64"],
    ["float", "double", "ptr"],
    ["zext", "sext"],
    ["udiv", "sdiv"],
    ["urem", "srem"],
    ["add", "sub", "or", "and", "xor"],
    ["e", "E"],
    ["==", "!=", ">", ">="],
]
FLAGS = {
    "getelementptr": ["inbounds", "nuw", "nusw"],
    **{opcode: ["nuw", "nsw"] for opcode in ("add", "sub", "mul", "trunc")},
    "udiv": ["exact"],
    "zext": ["nneg"],
    "icmp": ["samesign"],
}
ANY_FLAG = ["nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "inbounds", "volatile", "fast"]
ANY_OPCODE = ["add", "fadd", "lshr", "trunc", "sext", "bitcast", "ptrtoint", "inttoptr", "fpext"]


def _replacing(text, pattern, replacements):
    for match in re.finditer(pattern, text):
        for new in replacements(match):
            yield text[: match.start()] + str(new) + text[match.end() :]


def constants(text, rng):
    def near(match):
        n = int(match[0])
        return [n - 1, n + 1, 0, -n, 2 * n, n // 2, rng.randrange(-8, 65)]

    return _replacing(text, r"(?<![\w%.])-?\d+\b", near)


def words(text):
    """Predicates, widths and opcodes: one at a time, and everywhere at once."""
    for family in FAMILIES:
        for old, new in itertools.permutations(family, 2):
            pattern = rf"(?<![\w%.<]){old}(?![\w=])"
            yield from _replacing(text, pattern, lambda _, new=new: [new])
            yield re.sub(pattern, new, text)


def flags(text):
    for opcode, allowed in FLAGS.items():
        flagged = [f"{opcode} {flag}" for flag in allowed]
        yield from _replacing(text, rf"\b{opcode}\b", lambda _, flagged=flagged: flagged)
    yield from _replacing(text, r" inbounds|, align \d+", lambda _: [""])
    access = r"(?m)^ +(%\S+ = load|store) (?!.*align).*"
    yield from _replacing(text, access, lambda line: [f"{line[0]}, align {n}" for n in (4, 8, 16)])


def narrowed(text):
    """A value that has been through fewer bits."""
    pattern = r"(?m)^  (%[\w.]+) = ((?:add|sub|mul|udiv|urem) (i32|i64) .*)"

    def through(match):
        name, operation, type_ = match.groups()
        for narrow, extend in itertools.product(["i8", "i32"], ["zext", "sext"]):
            yield f"""  %whole = {operation}
  %narrow = trunc {type_} %whole to {narrow}
  {name} = {extend} {narrow} %narrow to {type_}"""

    return _replacing(text, pattern, through)


def statements(text):
    """Each line left out, and moved up or down by a few places."""
    lines = text.split("\n")
    for number, line in enumerate(lines):
        rest = lines[:number] + lines[number + 1 :]
        yield "\n".join(rest)
        for place in range(max(0, number - 4), min(len(lines), number + 4)):
            yield "\n".join([*rest[:place], line, *rest[place:]])


def mutants(text, rng):
    kinds = [constants(text, rng), words(text), flags(text), narrowed(text), statements(text)]
    return [m for m in dict.fromkeys(itertools.chain(*kinds)) if m.split() != text.split()]


def slips(text, rng):
    """Mistakes of form, which `mutants` seldom makes. Some leave the IR valid."""
    names = sorted(set(re.findall(r"%[\w.]+", text)))
    values = re.findall(r"(?m)^ +(%[\w.]+) =", text)
    yield from _replacing(text, r"%[\w.]+", lambda _: [rng.choice(names), "%nowhere"])
    yield from _replacing(text, r"@[\w.]+", lambda _: ["@nowhere"])
    yield from _replacing(text, r"(?m)^.+\n", lambda line: [line[0] * 2])
    yield from _replacing(text, r"\b(i\d+|ptr|label) |,", lambda _: [""])
    yield from _replacing(text, r"(?<== )\w+", lambda op: [f"{op[0]} {rng.choice(ANY_FLAG)}"])
    yield from _replacing(text, r"(?<== )\w+", lambda _: [rng.choice(ANY_OPCODE)])
    for name in names:
        yield re.sub(rf"{re.escape(name)}(?![\w.])", rng.choice(names), text)
    for numbers in (range(99), range(1, 99), range(2, 999, 3), range(99, 0, -1)):
        renamed = {name: f"%{number}" for name, number in zip(values, numbers, strict=False)}
        yield re.sub(r"%[\w.]+", lambda name, new=renamed: new.get(name[0], name[0]), text)
