"""The library's functions check what they touch, and a fault is told in the source's terms."""

import functools

import pytest

import irlab
from tests.tools import pipe

pytestmark = pytest.mark.slow

C_HEAD = """#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct item { int id; char name[4]; struct item *next; } items[2];
int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }
int wide(const void *a, const void *b) { return *(long *)a > *(long *)b; }
int say(char *format, ...) { va_list rest; va_start(rest, format); return vprintf(format, rest); }
"""
# The body of a function of `n`, which is 4; the fault's code; words in its message.
C = [
    ('char s[3] = "abc"; puts(s);', "out-of-bounds", "`puts` reads 4 bytes"),
    ('char s[3] = "abc"; printf("%.*s", n, s);', "out-of-bounds", "`s`"),
    ('char s[4]; printf("%s", s);', "uninitialised", "`printf`"),
    ('char *s = strdup("a"); free(s); fputs(s, stderr);', "use-after-free", "`*s`"),
    ('struct item x; sprintf(x.name, "%20d", n);', "out-of-bounds", "`x.name`"),
    ('char s[3]; snprintf(s, n, "%d", 1234);', "out-of-bounds", "`snprintf` writes 4 bytes"),
    ('char s[4] = "ab"; strcat(s, "cd");', "out-of-bounds", "`strcat` writes 3 bytes"),
    ('char s[3]; strncpy(s, "a", n);', "out-of-bounds", "`strncpy`"),
    ('strtok("a b", " ");', "write-to-constant", "`strtok`"),
    ('char s[2] = "12"; return atoi(s);', "out-of-bounds", "`atoi`"),
    ("return isalpha(n * 64);", "out-of-bounds", "`__ctype_b`"),
    ('printf("%s", n);', "bad-call", "takes `ptr`, but the call passes `i32`"),
    ('printf("%d %f", n);', "bad-call", "`%f`"),
    ('printf("%n", &n);', "unsupported", "`%n`"),
    ('printf("%*d", n << 28, n);', "limit", "16 MiB"),
    ('fprintf(stdin, "a");', "unsupported", "`stdout` and `stderr`"),
    ('scanf("%d", &n);', "unsupported", "scanf"),
    ("int a[3] = {0}; qsort(a, n, 4, order);", "out-of-bounds", "`qsort` reads 16 bytes"),
    ("assert(n < 0);", "trap", "the assertion `n < 0` fails"),
    ("abort();", "trap", "`abort`"),
    ("int *a = calloc(4, 4); a[n] = 1;", "out-of-bounds", "this is `a[n]`"),
    ("return items[n / 2].id;", "out-of-bounds", "`@items` + 32 is `items[2].id`"),
    ("struct item x = {0}; return x.next->id;", "null", "`x.next->id`"),
    ("struct item x; if (x.next) n++;", "uninitialised", "reads `x.next`"),
    ("char *p = malloc(1); free(p); free(p);", "double-free", "allocated for `p`"),
]
CPP_HEAD = """#include <cstdlib>
#include <string>
#include <vector>
struct Base { int x; };
struct Derived : Base { long y; };
"""
CPP = [
    ("delete new int[n];", "invalid-free", "only `delete[]` may"),
    ("delete[] new int;", "invalid-free", "only `delete` may"),
    ("free(new int);", "invalid-free", "only `delete` may"),
    ("delete (int *)malloc(4);", "invalid-free", "only `free` may"),
    ("Base *p = new Derived; delete p;", "invalid-free", "has 4 bytes"),
    ("int *p = new int; delete p; delete p;", "double-free", "`p`"),
    ("std::vector<int> v(n); return v[n];", "out-of-bounds", "16 bytes"),
    ("std::vector<int> v(n); int &r = v[0]; v.push_back(1); return r;", "use-after-free", "`r`"),
    ("std::string s(20, 'a'); auto p = s.c_str(); s += s; return *p;", "use-after-free", "`*p`"),
    ("std::vector<int> v(n); return v.at(n);", "unsupported", "throws `std::out_of_range`"),
    ("std::string s; return s.at(n);", "unsupported", "throws `std::out_of_range`"),
    ("throw n;", "unsupported", "throws an exception"),
    ("std::string s; s.shrink_to_fit();", "unsupported", "`-std=c++20`"),
]
RUST = [
    ("vec![1, 2][n as usize]", "panic", "the len is 2 but the index is 4"),
    ("n + i32::MAX", "panic", "attempt to add with overflow"),
    ("1 / (n - 4)", "panic", "attempt to divide by zero"),
    ("n.checked_mul(1 << 30).unwrap()", "panic", "`Option::unwrap()` on a `None`"),
    ('n.checked_mul(1 << 30).expect("too big")', "panic", "too big"),
    ('(if n > 0 { Err(n) } else { Ok(n) }).unwrap()', "panic", "`Result::unwrap()` on an `Err`"),
    ('if n > 0 { panic!("plain words") } n', "panic", "plain words"),
    ('if n > 0 { panic!("{} is not {:>3}!", -n, n) } n', "panic", "-4 is not {}!"),
    ("assert!(n < 0); n", "panic", "assertion failed: n < 0"),
    ("assert_ne!(n, 4); n", "panic", "`left != right`"),
    ("[1, 2][..n as usize].len() as i32", "panic", "length 2"),
]  # fmt: skip
UNSAFE_RUST = [
    ("let p = Box::into_raw(Box::new(n)); unsafe { drop(Box::from_raw(p)); *p }", "use-after-free", "freed"),
    ("unsafe { drop(Box::from_raw(Box::into_raw(Box::new(n)) as *mut u8)) }; n", "invalid-free", "1 byte"),
]  # fmt: skip


@functools.cache
def compiled(source, command):
    return pipe(source, command)


def check(cases, case, head, function, command, file):
    """Each case is a function on a line of its own."""
    source = head + "".join(function % (n, body) for n, (body, _, _) in enumerate(cases))
    number, (_, code, words) = cases.index(case), case
    fault = irlab.trace(compiled(source, command), 4, call=f"f{number}").fault
    assert fault.code == code
    assert words in fault.message
    assert fault.to_json()["source"] == {"file": file, "line": head.count("\n") + number + 1}


def body_of(case):
    return case[0]


@pytest.mark.parametrize("case", C, ids=body_of)
def test_c(case):
    command = "clang-22 -w -g -fno-builtin -x c -S -emit-llvm -o - -"
    check(C, case, C_HEAD, "int f%d(int n) { %s return n; }\n", command, "<stdin>")


@pytest.mark.parametrize("case", CPP, ids=body_of)
def test_cpp(case):
    command = "clang-22 -w -g -x c++ -S -emit-llvm -o - -"
    check(CPP, case, CPP_HEAD, 'extern "C" int f%d(int n) { %s return n; }\n', command, "<stdin>")


@pytest.mark.parametrize("options", ["", "--edition 2021 -O -Csymbol-mangling-version=v0"])
@pytest.mark.parametrize("case", RUST, ids=body_of)
def test_rust(case, options):
    command = f"rustc -g -Coverflow-checks {options} --crate-type lib --emit=llvm-ir -o - -"
    check(RUST, case, "", "#[no_mangle] pub fn f%d(n: i32) -> i32 { %s }\n", command, "<anon>")


@pytest.mark.parametrize("case", UNSAFE_RUST, ids=body_of)
def test_the_rust_allocator(case):
    command = "rustc -g --crate-type lib --emit=llvm-ir -o - -"
    function = "#[no_mangle] pub fn f%d(n: i32) -> i32 { %s }\n"
    check(UNSAFE_RUST, case, "", function, command, "<anon>")


def traced(body, options="-g", call="main"):
    source = f"{C_HEAD}int {call}(void) {{ {body} }}"
    ir = pipe(source, f"clang-22 -w {options} -x c -S -emit-llvm -o - -")
    return irlab.trace(ir, call=call)


def test_a_fault_in_a_comparison_is_in_the_comparison():
    fault = traced("_Alignas(8) int a[2] = {0}; qsort(a, 2, 4, wide);").fault
    assert (fault.code, fault.source.line, fault.calls[0][0]) == ("out-of-bounds", 9, "@main")


def test_a_va_list_has_only_the_arguments_that_were_passed():
    assert traced('say("%d %d", 1);').fault.code == "out-of-bounds"


def test_a_fortified_function_stops_at_the_end_of_a_field():
    body = 'char *volatile text = "too long"; sprintf(items[0].name, "%s!", text);'
    assert traced(body, "-O2").fault is None
    assert traced(body, "-O2 -D_FORTIFY_SOURCE=2").fault.code == "trap"


def test_output_before_a_fault_is_kept_and_shown_as_text():
    run = traced('printf("<b>%d\\033[2J\\xff\\n", 1); return items[2].id;')
    assert run.output == run.to_json()["output"] == "<b>1\x1b[2J\\xff\n"
    assert "Output:\n  <b>1\\x1b[2J\\xff\nOut of bounds" in str(run)
    assert "(<stdin>:11)" in str(run)
    assert "&lt;b&gt;1" in run._repr_html_()


def test_without_debug_information_a_fault_has_no_source():
    assert traced("abort();", "").fault.source is None


def test_exit_gives_a_result_only_to_main():
    main, other = traced("exit(3);"), traced("exit(3);", call="f")
    assert (main.result, main.exit_status, other.result, other.exit_status) == (3, 3, None, 3)
    assert "called `exit(3)`" in str(other)


def test_a_panic_of_an_older_rust():
    """Its symbol has the legacy mangling, and its message is a slice of pieces."""
    panic = "@_ZN4core9panicking9panic_fmt17h0123456789abcdefE"
    ir = f"""@text = constant [4 x i8] c"bad "
    @pieces = constant {{ ptr, i64 }} {{ ptr @text, i64 4 }}
    @message = constant {{ ptr, i64, ptr, i64 }} {{ ptr @pieces, i64 1, ptr @text, i64 1 }}
    declare void {panic}(ptr, ptr)
    define void @f() {{
      call void {panic}(ptr @message, ptr null)
      unreachable
    }}"""
    assert irlab.trace(ir).fault.message == "the program panics: bad {}"


def test_a_fault_inside_the_bundled_headers_is_put_down_to_the_line_that_used_them():
    source = "#include <vector>\nint main() {\n  std::vector<int> v;\n  v.pop_back();\n}"
    assert irlab.trace(source, language="c++").fault.source == ("input.cpp", 4)
