"""Awkward arrays to read from, and what NumPy reads."""

import random
from typing import NamedTuple

import numpy as np

from puzzles.compiler.frame import parse

NUMBERS = ["i1", "u1"] + [
    order + kind
    for kind in ("i2", "u2", "i4", "u4", "i8", "f4", "f8")
    for order in "<>"
]


class Case(NamedTuple):
    expression: str
    view: np.ndarray
    index: tuple


def random_dtype(rng, number, depth):
    """A record that has `number` somewhere in it, and the way there."""
    inner, way = random_dtype(rng, number, depth - 1) if depth else (number, "")
    names = rng.sample("pqrstuvwxyz", rng.randint(2, 3))
    fields = [(name, rng.choice(NUMBERS[:8])) for name in names]
    chosen, length = rng.randrange(len(names)), rng.choice([(), (), (2,), (3,)])
    fields[chosen] = (names[chosen], inner, length)
    step = f".{names[chosen]}" + "".join(f"[{rng.randrange(n)}]" for n in length)
    return np.dtype(fields, align=rng.random() < 0.4), step + way


def random_array(rng, dtype, shape):
    """Bytes from 0x80 to 0xfe, which make no NaN, from a multiple of 16 onwards."""
    size = dtype.itemsize * int(np.prod(shape))
    room = np.zeros(size + 16, "u1")
    content = room[-room.ctypes.data % 16 :][:size]
    content[:] = np.frombuffer(rng.randbytes(size), "u1") % 127 + 128
    return content.view(dtype).reshape(shape)


def random_case(seed, edges=False):
    rng = random.Random(seed)
    dtype, way = random_dtype(rng, NUMBERS[seed % len(NUMBERS)], seed % 3 // 2)
    shape = [rng.randint(2, 4) for _ in range(rng.choice([1, 2, 2, 3]))]
    if rng.random() < 0.3:  # our records are one field of a wider record
        view = random_array(rng, np.dtype([("tag", "u1"), ("a", dtype)]), shape)["a"]
    else:
        view = random_array(rng, dtype, shape)
    view = view[tuple(slice(None, None, rng.choice([1, 1, 2, -1, -2])) for _ in shape)]
    view = view.transpose(rng.sample(range(view.ndim), view.ndim))
    if rng.random() < 0.15:
        view = np.broadcast_to(view[:1], (3, *view.shape[1:]))
    index = [max(rng.randrange(n), rng.randrange(n)) for n in view.shape]
    if edges:
        axis = rng.randrange(view.ndim)
        n = view.shape[axis]
        index[axis] = [-1, n, -n, -n - 1, 0, n - 1, 2**32][seed % 7]
    return Case(f"a[{', '.join('ijk'[: view.ndim])}]{way}", view, tuple(index))


def plain_case(number, content):
    """One record, whose field holds `content`, highest byte first."""
    view = random_array(random.Random(0), np.dtype([("tag", "u1"), ("x", number)]), [1])
    big_endian = np.dtype(number).newbyteorder(">")
    view["x"] = np.frombuffer(content[: big_endian.itemsize], big_endian)
    return Case("a[i].x", view, (0,))


def edge_cases(stage):
    """What random cases seldom or never meet, for one stage."""
    rng = random.Random(0)
    record = np.dtype([("tag", "u1"), ("x", "i2")])
    if stage == "field":
        inner = np.dtype([("p", "u1"), ("q", "i2", 3)])
        middle = np.dtype([("r", "i4"), ("s", inner, 2), ("t", "u1")], align=True)
        view = random_array(rng, np.dtype([("u", "u1"), ("v", middle, 12)]), [1])
        ways = [
            "u",
            "v[0].r",
            "v[0].s[0].q[0]",
            "v[2].s[1].q[2]",
            "v[11].s[1].p",
            "v[1].t",
        ]
        return [Case(f"a[i].{way}", view, (0,)) for way in ways]
    if stage == "record":
        block = random_array(rng, record, (3, 4, 3, 3))[::-1, :, ::-1]
        return [
            Case("a[i].x", block[0, :, 0, 0], (-1,)),
            Case("a[i, j].x", block[0, 0], (-1, -2)),
            Case("a[i, j, k].x", block[0], (-3, -1, -2)),
            Case("a[i, j, k, l].x", block, (2, 3, -1, -2)),
        ]
    if stage == "value":  # random bytes all have their top bit set
        return [
            *(
                plain_case(number, b"\x41\x82\x03\x84\x05\x86\x07\x88")
                for number in NUMBERS
            ),
            *(
                plain_case(number, b"\x01\x02\x03\x04\x05\x06\x07\x08")
                for number in ("<u8", ">u8")
            ),
        ]
    table = random_array(rng, record, (3, 1))
    indices = [*range(-7, 5), 2**32, -(2**32), 2**63 - 1, -(2**63)]
    return [
        *(Case("a[i].x", table[:, 0], (i,)) for i in indices),
        *(Case("a[i, j].x", table, (1, j)) for j in (-2, -1, 0, 1)),
        *(Case("a[i].x", table[:0, 0], (i,)) for i in (-1, 0)),
    ]


def numpy_reads(case):
    """The field as an array of no dimensions, so that it keeps its bytes."""
    try:
        found = case.view[(*case.index, ...)]
    except (IndexError, OverflowError):  # a browser's NumPy has 32-bit indices
        return None
    for step in parse(case.expression)[1]:
        found = found[step] if isinstance(step, str) else found[step, ...]
    return found
