"""Follows a GEP's indices through its source type, one step per index."""

from typing import Literal, NamedTuple

from irlab.errors import InputError, abridged, plural
from irlab.gep.offset import Offset, scaled, total
from irlab.ir.instructions import Expression, GetElementPtr, Lanes, Operand, Splat
from irlab.ir.types import Array, Int, Ptr, Struct, Type, Vector, lane_type
from irlab.sizes.rules import Sizes, signed

MAX_LANES = 1024


class Step(NamedTuple):
    """What one index adds. It picks a `reached` out of a `container`."""

    kind: Literal["whole", "element", "field"]
    operand: Operand
    container: Type | None  # the first index has none: it steps over whole source types
    reached: Type
    value: int | str | tuple[int | str, ...]  # as the GEP reads it; a tuple has one per lane
    stride: int  # for a field, its offset
    scalable: bool = False

    def offset(self, lane: int | None = None) -> Offset:
        if self.kind == "field":
            return scaled(1, self.stride, self.scalable)
        value = self.value
        if isinstance(value, tuple):
            listed = f"<{', '.join(map(str, value))}>"
            value = listed if lane is None else value[lane]
        elif isinstance(value, str) and lane is not None and isinstance(self.operand.type, Vector):
            value = f"{value}[{lane}]"
        return scaled(value, self.stride, self.scalable)


class Walk(NamedTuple):
    gep: GetElementPtr
    steps: tuple[Step, ...]
    offset: Offset
    index_bits: int
    vector: Vector | None  # the result's type, if it is a vector of pointers

    @property
    def is_in_bytes(self) -> bool:
        """Whether it is a GEP over `i8`, or over an array of them."""
        unit = self.gep.source_type
        return (unit.element if isinstance(unit, Array) else unit) == Int(8)

    def lanes(self) -> tuple[Offset, ...]:
        if not self.vector or self.vector.scalable or self.vector.count > MAX_LANES:
            return ()
        return tuple(
            total((step.offset(lane) for step in self.steps), self.index_bits)
            for lane in range(self.vector.count)
        )


def walk(gep: GetElementPtr, sizes: Sizes) -> Walk:
    """Raises `InputError` for every GEP that LLVM rejects."""
    pointer = gep.base.type
    if not isinstance(pointer, Ptr):
        pointer = lane_type(sizes.body(pointer))
    if not isinstance(pointer, Ptr):
        raise _fault(
            gep.base,
            "base-not-pointer",
            f"a GEP starts from a pointer, and this is a `{abridged(gep.base.type)}`",
            "Convert an integer with `inttoptr`."
            if isinstance(pointer, Int)
            else "A value has no address. Store it in an `alloca` and index that, "
            "or use `extractvalue` with constant indices.",
        )
    vector = _result_vector(gep, pointer)
    try:
        bits = sizes.datalayout.pointer(pointer.space).index_bits
        whole = _measure_source_type(gep, sizes)
    except InputError as error:
        raise InputError.of(error.diagnostic, gep.type_span.place) from None

    steps: list[Step] = []
    for index in gep.indices:
        value = _read_index(index, sizes, bits)
        if not steps:
            step = Step("whole", index, None, gep.source_type, value, *whole)
        else:
            step = _step_into(steps[-1].reached, index, value, sizes)
        steps.append(step)
    return Walk(gep, tuple(steps), total((step.offset() for step in steps), bits), bits, vector)


def _measure_source_type(gep: GetElementPtr, sizes: Sizes) -> tuple[int, bool]:
    """Its size, and whether that is scalable."""
    # LLVM lets a constant expression with no index name a type that has no size.
    if gep.is_expression and not gep.indices:
        return 0, False
    measure = sizes.measure(gep.source_type)
    if measure.scalable and isinstance(sizes.body(gep.source_type), Struct):
        raise InputError(
            "unsized-type",
            "a GEP cannot index a struct of scalable vectors, whose offsets are not constant",
            "Step over the vector type itself.",
        )
    return measure.size, measure.scalable


def _result_vector(gep: GetElementPtr, pointer: Ptr) -> Vector | None:
    result = None
    for operand in (gep.base, *gep.indices):
        if isinstance(operand.type, Vector):
            vector = Vector(operand.type.count, pointer, operand.type.scalable)
            if result and vector != result:
                message = f"this vector does not have the lanes of the earlier one, `{result}`"
                raise _fault(operand, "syntax", message, "Give all vectors one length.")
            result = vector
    return result


def _read_index(index: Operand, sizes: Sizes, bits: int) -> int | str | tuple[int | str, ...]:
    """An index is signed, and is extended or cut to the pointer's index width."""
    if isinstance(index.type, Int) and isinstance(index.value, int):
        return signed(index.value, min(index.type.bits, bits))
    integer = lane_type(sizes.body(index.type))
    if not isinstance(integer, Int):
        message = f"an index is an integer, and this is a `{abridged(index.type)}`"
        raise _fault(index, "syntax", message, "Use an integer type such as `i64`.")

    def scalar(operand: Operand) -> int | str:
        if operand is not index and operand.type != integer:
            raise _fault(operand, "syntax", f"each lane of this index is an `{integer}`")
        if isinstance(operand.value, int):
            return signed(operand.value, min(integer.bits, bits))
        if isinstance(operand.value, str | Expression):
            return 0 if operand.value == "zeroinitializer" else operand.spelling
        raise _fault(operand, "syntax", f"this is no value of type `{operand.type}`")

    if isinstance(index.type, Vector) and isinstance(index.value, Splat):
        return scalar(index.value.operand)
    if isinstance(index.type, Vector) and isinstance(index.value, Lanes):
        if len(index.value.operands) != index.type.count or index.type.scalable:
            raise _fault(index, "syntax", f"these are not the lanes of a `{index.type}`")
        lanes = tuple(map(scalar, index.value.operands))
        return lanes[0] if len(set(lanes)) == 1 and isinstance(lanes[0], int) else lanes
    return scalar(index)


def _step_into(
    container: Type,
    index: Operand,
    value: int | str | tuple[int | str, ...],
    sizes: Sizes,
) -> Step:
    body = sizes.body(container)
    if isinstance(body, Array | Vector):
        scalable = sizes.measure(body.element).scalable
        return Step("element", index, container, body.element, value, sizes.stride(body), scalable)
    if isinstance(body, Struct):
        number = _field_number(container, body, index, sizes)
        measure = sizes.measure(container)
        offset = measure.offsets[number]
        return Step(
            "field", index, container, body.fields[number], number, offset, measure.scalable
        )
    if isinstance(body, Ptr):
        raise _fault(
            index,
            "index-through-pointer",
            "the indices before this one reach a pointer, and a GEP never loads one",
            "End the GEP there, `load` the pointer, and start a second GEP from it.",
        )
    raise _fault(
        index,
        "too-many-indices",
        f"the indices before this one already reach an `{container}`, which has no parts",
        "Drop this index. The first index steps over whole source types and enters nothing.",
    )


def _field_number(name: Type, struct: Struct, index: Operand, sizes: Sizes) -> int:
    count = len(struct.fields)
    if index.type.text == "i32" and isinstance(index.value, int) and 0 <= index.value < count:
        return index.value
    number = _read_index(index, sizes, 64)
    if not isinstance(number, int):
        raise _fault(
            index,
            "struct-index-not-constant",
            f"this index picks a field of `{abridged(name)}`, so it must be one constant",
            "If the fields all have one type, make them an array. Otherwise branch on the value.",
        )
    scalable = isinstance(index.type, Vector) and index.type.scalable
    if lane_type(sizes.body(index.type)) != Int(32) or scalable:
        raise _fault(
            index,
            "struct-index-not-i32",
            f"this index picks a field of `{abridged(name)}`, so its type must be `i32`",
            f"Write `i32 {number}`."
            if 0 <= number < count
            else f"Its value is wrong too: `{abridged(name)}` has {plural(count, 'field')}.",
        )
    if not 0 <= number < count:
        raise _fault(
            index,
            "field-out-of-range",
            f"`{abridged(name)}` has {plural(count, 'field')}, and none is number {number}",
            f"Fields count from 0 to {count - 1}. The index is a field's number, not its offset."
            if count
            else "Drop this index.",
        )
    return number


def _fault(operand: Operand, code: str, message: str, hint: str = "") -> InputError:
    return operand.span.error(message, hint, code)
