"""A dtype as a source type, so that its fields can name a GEP's offset."""

from typing import Any

import numpy as np

from irlab.records.alignment import offsets_of
from irlab.records.record import stand_in
from irlab.source.types import Contents, Member, Scalar, SourceType, StructType, array_of


def source_type(dtype: np.dtype[Any]) -> SourceType:
    if dtype.subdtype:
        array = source_type(dtype.base)
        for count in reversed(dtype.shape):
            array = array_of(array, count)
        return array
    if dtype.names is None:
        scalar = stand_in(dtype) or dtype
        is_divisible = scalar.kind in "cSUV"
        return (SourceType if is_divisible else Scalar)(scalar.name, dtype.itemsize)
    members = [
        Member(name, source_type(dtype[name]), offset, dtype[name].itemsize)
        for name, offset in zip(dtype.names, offsets_of(dtype), strict=True)
    ]
    return StructType("record", dtype.itemsize, lambda: Contents(members))
