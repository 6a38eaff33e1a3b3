"""What a backend takes from a module's text, or changes in it, without reading it whole."""

import re

_OUTLINE = re.compile(r"^(?:define .*|%.* = type .*)$", re.MULTILINE)
_CPU_ATTRIBUTES = re.compile(r'"(?:target-cpu|target-features|tune-cpu)"="[^"]*"')


def outline_of(printed: str) -> str:
    """The type definitions and the functions' headers, of a module that LLVM has printed."""
    return "\n".join(_OUTLINE.findall(printed))


def for_any_processor(text: str) -> str:
    """A harmless attribute stands in for each, since a group may not be empty."""
    return _CPU_ATTRIBUTES.sub('"irlab-host"', text)
