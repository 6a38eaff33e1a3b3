"""Compiled code gets a mirror of each buffer, between guard bytes that show an overrun."""

from irlab.errors import RunError

# A mirror keeps its buffer's address modulo this, and has at least this many guard bytes each side.
PAGE = 4096
GUARD = b"\xa5"


def check_guards(name: str, size: int, below: bytes, above: bytes) -> None:
    before, after = len(below.lstrip(GUARD)), len(above.rstrip(GUARD))
    if before or after:
        where = f"{after} past the end" if after else f"{before} before the start"
        raise RunError(
            "overrun",
            f"the code wrote outside the buffer behind `{name}`, "
            f"which has {size} bytes: as far as {where}",
            "Your arrays are as they were.",
        )
