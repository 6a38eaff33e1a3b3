"""Which 64-bit modules the page may run on wasm32."""

import pytest

from irlab.errors import InputError
from irlab.ir.module import Module
from irlab.llvm.wasm.portability import check_portable, check_runnable
from irlab.sizes.datalayout import DataLayout
from irlab.sizes.targets import DEFAULT_TRIPLE, known_targets


def check(statements):
    body = statements.replace(" | ", "\n")
    ir = f"define void @f(ptr %p) {{\n{body}\nret void\n}}"
    own, host = (known_targets()[one] for one in (DEFAULT_TRIPLE, "wasm32-unknown-unknown"))
    return check_portable(Module(ir), DataLayout(own), DataLayout(host))


@pytest.mark.parametrize(
    "statements",
    [
        "%q = getelementptr { i8, double }, ptr %p, i64 2, i32 1 | store i64 1, ptr %q",
        "%slot = alloca ptr | store ptr %p, ptr %slot | %q = load ptr, ptr %slot",
    ],
)
def test_a_module_runs_if_the_size_of_a_pointer_cannot_show(statements):
    assert check(statements) is None


@pytest.mark.parametrize(
    ("statements", "why"),
    [
        ("%q = getelementptr { ptr, i32 }, ptr %p, i64 0, i32 1", "{ ptr, i32 }"),
        ("%q = getelementptr ptr, ptr %p, i64 1", "line 2 has an array of pointers"),
        ("%n = ptrtoint ptr %p to i64", "converts between a pointer and an integer"),
        ("%q = getelementptr i8, ptr %p, i64 8 | %r = load ptr, ptr %q", "line 3 keeps a pointer"),
    ],
)
def test_otherwise_the_refusal_names_the_place(statements, why):
    with pytest.raises(InputError, match="cannot run here") as refusal:
        check(statements)
    assert why in refusal.value.diagnostic.message


def formatting(function, conversion):
    return Module(f'declare i32 @{function}(ptr, ...)\n@f = constant [9 x i8] c"a %d {conversion}"')


@pytest.mark.parametrize("conversion", ["%lld", "%lf", "%%ld", "%s", "%5.2f"])
def test_formats_that_mean_the_same_on_wasm32(conversion):
    assert check_runnable(formatting("printf", conversion)) is None


@pytest.mark.parametrize("function", ["printf", "__isoc99_sscanf", "vsnprintf"])
@pytest.mark.parametrize("conversion", ["%ld", "%-8lu", "%zx", "%Lf"])
def test_formats_that_do_not(function, conversion):
    with pytest.raises(InputError, match=f"line 2: .*`{conversion}` has another size"):
        check_runnable(formatting(function, conversion))


def test_a_type_that_wasm32_lacks_is_named():
    with pytest.raises(InputError, match="no `x86_fp80`"):
        check_runnable(Module("define x86_fp80 @f(x86_fp80 %x) { ret x86_fp80 %x }"))
