"""The values that a dtype is written with. The text is parsed, and never evaluated."""

import ast
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from irlab.errors import InputError, abridged
from irlab.records.scalars import TARGET_NAMES, Target
from irlab.records.specs import make_dtype

HINT = "A dtype looks like `[('x', 'f8'), ('n', 'i2')]`, or `np.dtype(...)` around that."
_BUILT_IN = {kind.__name__: kind for kind in (int, float, complex, bool, str, bytes, object)}
_ONLY_READ = ("dtype", "print", "len")
# Names that each hold the one before twice would otherwise make a dtype of any size.
_MOST_CHARACTERS_BY_NAME = 100_000


def is_dtype_call(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and _name(node.func) == "dtype" and bool(node.args)


class _Variable(NamedTuple):
    value: Any
    node: ast.expr
    length: int  # in characters, with every name in it written out


class Literals:
    """Reads literals, in which a name may stand for an earlier one."""

    def __init__(self, target: Target, will_align: bool) -> None:
        self._target, self._will_align = target, will_align
        self._variables: dict[str, _Variable | None] = {}  # `None` where the value is not known
        self._changed: dict[int, _Variable] = {}  # by identity, since a list may have two names
        self._characters = 0
        self.used_lists: set[ast.expr] = set()
        """The lists, dictionaries and strings that a later literal was made from."""

    def assign(self, name: str, node: ast.expr) -> None:
        variable, before = None, self._characters
        with suppress(InputError):
            value = self._value(node)
            variable = _Variable(value, node, len(ast.unparse(node)) + self._characters - before)
        self._variables[name] = variable

    def forget_changed_in(self, code: ast.AST) -> None:
        for node in ast.walk(code):
            match node:
                case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
                    self._variables[name] = None
                case ast.alias(name, alias) if (alias or name) in self._variables:
                    self._variables[alias or name] = None
                case ast.Attribute(ast.Name(name), _, ast.Store()):  # as in `dt.names = ...`
                    self._variables[name] = None
                case ast.Subscript(ast.Name() as changed, _, ast.Store() | ast.Del()):
                    self._forget_list(changed)
                case ast.AugAssign(changed) | ast.Call(ast.Attribute(changed)) if (
                    _name(changed) in self._variables
                ):
                    self._forget_list(changed)
                case ast.Call(ast.Name(function), arguments) if function not in _ONLY_READ:
                    for argument in arguments:
                        self._forget_list(argument)

    def _forget_list(self, node: ast.expr) -> None:
        variable = self._variables.get(_name(node))
        if variable and isinstance(variable.value, list | dict):
            self.used_lists.add(variable.node)
            self._changed[id(variable.value)] = variable

    def may_be_a_record(self, node: ast.expr) -> bool:
        """Unlike the likes of `np.float32` and `other.dtype`."""
        if isinstance(node, ast.Name):
            return node.id in self._variables
        return not isinstance(node, ast.Attribute)

    def dtype(self, node: ast.expr) -> np.dtype[Any]:
        """Of a call of `np.dtype`, or of what it could be given."""
        flags: list[ast.AST] = []
        if isinstance(call := node, ast.Call) and is_dtype_call(call):
            node = call.args[0]
            flags += [keyword for keyword in call.keywords if not keyword.arg]  # `**` is refused
            flags += [*call.args[1:], *(one.value for one in call.keywords if one.arg == "align")]
        spec, align = self._value(node), bool(flags and self._value(flags[0]))
        return make_dtype(spec, align, self._target, self._will_align)

    def _value(self, node: ast.AST) -> Any:
        match node:
            case ast.Constant(value) if value is not Ellipsis:
                return value
            case ast.List(items):
                return [self._value(item) for item in items]
            case ast.Tuple(items):
                return tuple(self._value(item) for item in items)
            case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
                pairs = zip(keys, values, strict=True)
                return {self._value(key): self._value(value) for key, value in pairs if key}
            case ast.Call() if is_dtype_call(node):
                return self.dtype(node)
            case ast.Name(name) if name in self._variables:
                variable = self._variables[name]
                if variable and id(variable.value) not in self._changed:
                    return self._use(variable)
            case ast.Name() | ast.Attribute():
                name = _name(node)
                # `np.intp` would be the host's type. A code such as `l` or `f16` names no type.
                if name in TARGET_NAMES and len(name) > 3:
                    return name
                kind = _BUILT_IN.get(name) or vars(np).get(name)
                if isinstance(kind, type) and (name in _BUILT_IN or issubclass(kind, np.generic)):
                    return kind
        raise InputError(
            "syntax",
            f"`{abridged(ast.unparse(node), 60)}` is not a literal, and nothing here is evaluated",
            "Write out what it stands for, or paste what `print(repr(dtype))` prints.",
        )

    def _use(self, variable: _Variable) -> Any:
        self._characters += variable.length
        if self._characters > _MOST_CHARACTERS_BY_NAME:
            raise OverflowError("the names here stand for over the limit of 100,000 characters")
        if not isinstance(variable.value, np.dtype):
            self.used_lists.add(variable.node)
        return variable.value


def _name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(ast.Name("np" | "numpy"), name):
            return name
    return ""
