import re
import sys

import pytest

import irlab
from irlab.llvm.backend import Backend
from irlab.llvm.chosen import using
from tests.tools import ROOT, need

SOURCE = """\
#include <stdint.h>
struct Pair { char tag; double value; };
struct Big { int64_t items[5]; };
union Word { float f; uint32_t bits; };
double value(struct Pair p) { return p.value; }
struct Big scaled(struct Big b, int n) { for (int i = 0; i < n; i++) b.items[i] *= 3; return b; }
uint32_t bits(float f) { return (union Word){f}.bits; }
"""
TARGETS = [
    "x86_64-linux-gnu",
    "i686-linux-gnu",
    "aarch64-linux-gnu",
    "arm64-apple-macosx",
    "x86_64-pc-windows-msvc",
    "wasm32",
    "avr",
]


def failure(*arguments, **options):
    with pytest.raises(irlab.InputError) as caught:
        irlab.clang(*arguments, **options)
    return caught.value.diagnostic


@pytest.mark.parametrize("opt", [0, 2])
@pytest.mark.parametrize("target", TARGETS)
def test_our_clang_agrees_with_debians(target, opt, monkeypatch):
    cpu = ["-march=pentium4", "-msse2"] if "i686" in target else []  # Debian lowers Clang's default

    def compiled():
        ir = irlab.clang(SOURCE, opt, target=target, options=["-ffreestanding", *cpu])
        return re.sub(r'"[^"]*clang version[^"]*"', "", ir)

    ours = compiled()
    monkeypatch.setenv("IRLAB_CLANG", need("clang-22"))
    assert "define" in ours and ours == compiled()


@pytest.mark.parametrize("target", [*TARGETS[:-1], "i686-pc-windows-msvc", "powerpc64-linux-gnu"])
def test_the_c_library_has_headers_and_no_path_shows(target):
    headers = "".join(f"#include <{name}.h>\n" for name in ("assert", "math", "stdio", "stdlib"))
    ir = irlab.clang(
        f"{headers}int f(div_t d) {{ assert(d.rem); return 0; }}", target=target, debug=True
    )
    assert 'name: "quot"' in ir and not ir.compilation.warnings
    assert (
        not re.search(r'(filename|directory): "/', ir)
        and sys.prefix not in ir
        and str(ROOT) not in ir
    )


def test_cxx_is_recognised_and_has_its_library():
    ir = irlab.clang("#include <array>\nint last(std::array<int, 3> &a) { return a[2]; }", 1)
    assert "@_Z4last" in ir and "i64 8" in ir


def test_a_file_finds_the_header_beside_it(tmp_path):
    (tmp_path / "point.h").write_text("struct Point { int x, y; };")
    (source := tmp_path / "y.c").write_text(
        '#include "point.h"\nint y(struct Point *p) { return p->y; }'
    )
    ir = irlab.clang(source, debug=True)
    assert 'filename: "point.h"' in ir and 'filename: "y.c"' in ir and str(tmp_path) not in ir


def test_an_error_has_its_line_and_its_spot():
    error = failure('int f(void) {\n  return "é"[0] + nobody + nothing;\n}')
    assert (error.code, error.line, error.place.spot) == ("compile-error", 2, "nobody")
    assert "1 more error" in error.hint


def test_an_error_in_a_header_is_placed_at_our_line():
    error = failure("#include <array>\n\nstd::array<void, 2> a;")
    assert error.line == 3 and error.message.startswith("libcxx/include/array:")


def test_warnings_are_kept_and_shown():
    ir = irlab.clang("int f(void) {\n  int a[2] = {0};\n  return a[3];\n}")
    [warning] = ir.compilation.warnings
    assert (warning.code, warning.line) == ("compile-warning", 3)
    assert "past the end" in ir._repr_html_() and "past the end" not in str(ir)


def test_a_compile_has_a_time_limit():
    macros = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(60))
    assert failure(f"#define M0\n{macros}M60", timeout=0.3).code == "limit"


@pytest.mark.parametrize("target", ["nonsense", "-v", "@file", "x86_64 -v", ""])
def test_a_wrong_target_is_named(target):
    assert failure("int x;", target=target).code == "target"


def test_text_is_never_an_option():
    assert failure("--version").line == 1


def test_a_setting_that_names_no_program(monkeypatch, tmp_path):
    monkeypatch.setenv("IRLAB_CLANG", str(tmp_path / "clang"))
    assert "IRLAB_CLANG" in failure("int x;").hint


def test_a_page_says_that_it_has_no_clang():
    with using(Backend()):
        assert failure("int x;").code == "needs-llvm"


def test_an_error_that_depends_on_the_target_names_it():
    with pytest.raises(irlab.InputError, match="not supported on `i686-linux-gnu`"):
        irlab.layout("struct S { __int128 w; };", target=["x86_64-linux-gnu", "i686-linux-gnu"])
