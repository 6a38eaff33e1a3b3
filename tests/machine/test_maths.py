"""The maths functions give what this machine's C library gives."""

import math

import pytest

import irlab

VALUES = [0.0, -0.0, 0.5, -1.0, 1.0, -2.5, 3.0, -3.0, 1e-40, 801.0, -801.0, 1e30, math.inf, -math.inf, math.nan]  # fmt: skip
OF_ONE = """sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc lgamma tgamma
exp exp2 exp10 expm1 log log2 log10 log1p cbrt nearbyint"""
OF_TWO = "atan2 hypot pow remainder"


def agree(result, name, types, cases):
    parameters = ", ".join(f"{type_} %x{n}" for n, type_ in enumerate(types))
    ir = f"""declare {result} @{name}({parameters})
    define {result} @f({parameters}) {{
      %r = call {result} @{name}({parameters})
      ret {result} %r
    }}"""
    native = irlab.jit(ir)["f"]
    tolerance = 1e-6 if result == "float" else 1e-14
    for case in cases:
        expected = pytest.approx(native(*case), rel=tolerance, abs=0, nan_ok=True)
        assert irlab.trace(ir, *case).result == expected, case


@pytest.mark.slow
@pytest.mark.parametrize(("type_", "suffix"), [("double", ""), ("float", "f")])
def test_functions_of_floats(type_, suffix):
    for name in OF_ONE.split():
        agree(type_, name + suffix, [type_], [(x,) for x in VALUES])
    for name in OF_TWO.split():
        agree(type_, name + suffix, [type_] * 2, [(x, y) for x in VALUES for y in VALUES])


@pytest.mark.parametrize("name", ["ldexp", "llvm.ldexp.f64.i32", "llvm.powi.f64.i32"])
def test_an_integer_exponent(name):
    cases = [(x, n) for x in VALUES for n in (0, 5, -3, 2**31 - 1)]
    agree("double", name, ["double", "i32"], cases)


@pytest.mark.parametrize("name", ["lround", "llrint", "llvm.lround.i64.f64"])
def test_rounding_to_an_integer(name):
    agree("i64", name, ["double"], [(0.5,), (-2.5,), (3.49,), (1e15,)])


def from_text(function, result, text, *options):
    arguments = ", ".join(["ptr @text", *options])
    types = ", ".join(argument.split()[0] for argument in arguments.split(", "))
    return f"""@text = constant [{len(text) + 1} x i8] c"{text}\\00"
    declare {result} @{function}({types})
    define {result} @f() {{
      %r = call {result} @{function}({arguments})
      ret {result} %r
    }}"""


@pytest.mark.parametrize("text", ["1.00000005960464478", " -.1e-44", "3.4028235677973366e38", "-0"])
def test_strtof_rounds_once(text):
    ir = from_text("strtof", "float", text, "ptr null")
    assert irlab.trace(ir).result == irlab.jit(ir)["f"]()


def test_strtol_saturates_at_the_width_of_its_long():
    ir = from_text("strtol", "i32", "99999999999", "ptr null", "i32 10")
    assert irlab.trace(ir, target="x86_64-pc-windows-msvc").result == 2**31 - 1


def test_atoi_truncates_a_long():
    ir = from_text("atoi", "i32", "99999999999")
    assert irlab.trace(ir).result == irlab.jit(ir)["f"]()
