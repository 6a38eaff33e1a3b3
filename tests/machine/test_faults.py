import pytest

from tests.machine.helpers import HEAP, lines, run, value

OUTSIDE = f"""{HEAP}
@ro = constant i32 1
@a = global [4 x i8] c"abcd"
@b = global [4 x i8] c"efg\\00"
@elsewhere = external global i32
declare i32 @system(ptr)
define ptr @leak() {{
  %local = alloca i32
  ret ptr %local
}}
define i32 @strict(i32 noundef %x) {{
  ret i32 %x
}}"""
COPY = "call void @llvm.memcpy.p0.p0.i64(ptr {}, ptr {}, i64 {}, i1 false)".format
START, END = (f"call void @llvm.lifetime.{edge}.p0(ptr %p)" for edge in ("start", "end"))
NEW = "%p = call ptr @malloc(i64 8)"
FREE = "call void @free(ptr %p)"
TO_B = (
    "%x = ptrtoint ptr @a to i64 | %y = ptrtoint ptr @b to i64 | %d = sub i64 %y, %x | "
    "%q = getelementptr i8, ptr @a, i64 %d"
)

# The last instruction of each is the fault.
FAULTS = [
    ("out-of-bounds", "%p = alloca i32 | store i64 0, ptr %p, align 4"),
    ("out-of-bounds", "%q = getelementptr i8, ptr @a, i64 -1 | load i8, ptr %q"),
    ("out-of-bounds", f"{TO_B} | load i8, ptr %q"),
    (
        "out-of-bounds",
        f"{TO_B} | %s = alloca ptr | %t = alloca ptr | store ptr %q, ptr %s | "
        f"{COPY('%t', '%s', 8)} | %r = load ptr, ptr %t | load i8, ptr %r",
    ),
    ("out-of-bounds", COPY("@a", "@b", 5)),
    ("out-of-bounds", "call i64 @strlen(ptr @a)"),
    (
        "out-of-bounds",
        "%x = ptrtoint ptr @a to i64 | %y = add i64 %x, 6 | %q = inttoptr i64 %y to ptr | "
        "load i8, ptr %q",
    ),
    ("no-object", "load i8, ptr inttoptr (i64 4096 to ptr)"),
    ("no-object", "%x = ptrtoaddr ptr @a to i64 | %q = inttoptr i64 %x to ptr | load i8, ptr %q"),
    ("misaligned", f"{NEW} | %q = getelementptr i8, ptr %p, i64 2 | store i32 0, ptr %q"),
    ("misaligned", "%p = alloca [8 x i8], align 4 | store i64 0, ptr %p, align 8"),
    ("misaligned", "%p = alloca i32, align 2 | " + COPY("align 4 %p", "@a", 4)),
    ("null", "%q = getelementptr i8, ptr null, i64 8 | store i8 0, ptr %q"),
    ("null", "call void null()"),
    ("write-to-constant", "store i32 2, ptr @ro"),
    ("write-to-constant", COPY("@ro", "@a", 4)),
    ("use-after-free", f"{NEW} | {FREE} | %n = call ptr @malloc(i64 8) | load i8, ptr %p"),
    ("use-after-free", f"{NEW} | %n = call ptr @realloc(ptr %p, i64 8) | load i8, ptr %p"),
    ("use-after-return", "%p = call ptr @leak() | store i32 1, ptr %p"),
    (
        "use-after-return",
        "%s = call ptr @llvm.stacksave.p0() | %p = alloca i8 | "
        "call void @llvm.stackrestore.p0(ptr %s) | store i8 1, ptr %p",
    ),
    ("outside-lifetime", f"%p = alloca i8 | {START} | {END} | store i8 1, ptr %p"),
    ("overlap", "%q = getelementptr i8, ptr @a, i64 1 | " + COPY("%q", "@a", 2)),
    ("double-free", f"{NEW} | {FREE} | {FREE}"),
    ("invalid-free", f"%p = alloca i8 | {FREE}"),
    ("invalid-free", f"{NEW} | %q = getelementptr i8, ptr %p, i64 1 | call void @free(ptr %q)"),
    ("division-by-zero", "urem i32 1, 0"),
    ("division-by-zero", "udiv i32 poison, 0"),
    ("division-by-zero", "sdiv <2 x i8> splat (i8 4), <i8 1, i8 0>"),
    ("division-overflow", "srem i8 -128, -1"),
    ("poison", "udiv i32 1, poison"),
    ("poison", "call i32 @strict(i32 poison)"),
    ("poison", "call i64 @strlen(ptr poison)"),
    ("poison", "call ptr @malloc(i64 poison)"),
    ("poison", "call i32 @strict(i32 range(i32 0, 5) 5)"),
    ("uninitialised", "%s = alloca ptr | %p = load ptr, ptr %s | load i8, ptr %p"),
    ("uninitialised", f"{NEW} | %x = load i32, ptr %p | call i32 @strict(i32 %x)"),
    ("uninitialised", f"{NEW} | call i64 @strlen(ptr %p)"),
    ("assume", "call void @llvm.assume(i1 false)"),
    ("trap", "call void @llvm.trap()"),
    ("unreachable", "unreachable"),
    ("bad-call", "call i32 @strict(i64 1)"),
    ("bad-call", "call void @a()"),
    ("unsupported", "call i32 @system(ptr @b)"),
    ("unsupported", "load i32, ptr @elsewhere"),
    ("unsupported", 'call void asm "nop", ""()'),
    ("unsupported", "call fp128 @llvm.sin.f128(fp128 zeroinitializer)"),
    ("unsupported", "va_arg ptr @a, i32"),
    ("unsupported", "add <vscale x 2 x i8> zeroinitializer, zeroinitializer"),
    ("unsupported", "fneg ppc_fp128 zeroinitializer"),
    ("limit", "alloca [300000000 x i8]"),
    ("limit", "call ptr @calloc(i64 -1, i64 -1)"),
]


@pytest.mark.parametrize(("code", "program"), FAULTS)
def test_fault(code, program):
    traced = run(lines(f"{program} | ret i32 0"), outside=OUTSIDE)
    assert (traced.fault.code, traced.fault.line) == (code, 2 + program.count(" | "))
    assert traced.result is None
    assert traced.fault.message[1:] in str(traced)


VALID = [
    "%q = getelementptr inbounds i8, ptr @a, i64 4 | %r = getelementptr inbounds i8, ptr %q, "
    "i64 -4 | %x = load i8, ptr %r",
    "%q = getelementptr i8, ptr @a, i64 999 | %r = getelementptr i8, ptr %q, i64 -999 | "
    "%x = load i8, ptr %r",
    "%i = ptrtoint ptr @a to i64 | %j = sub i64 %i, 48 | %q = inttoptr i64 %j to ptr | "
    "%r = getelementptr i8, ptr %q, i64 48 | %x = load i8, ptr %r",
    "%s = alloca ptr | store ptr @a, ptr %s | %i = load i64, ptr %s | store i64 %i, ptr %s | "
    "%q = load ptr, ptr %s | %x = load i8, ptr %q",
    f"{NEW} | {FREE} | getelementptr inbounds i8, ptr %p, i64 8 | %x = load i8, ptr @a",
    f"{COPY('@a', '@a', 4)} | {COPY('null', 'poison', 0)} | %x = load i8, ptr @a",
    f"call void @free(ptr null) | %p = alloca i8 | {START} | {END} | load i8, ptr %p | {START} | "
    "store i8 97, ptr %p | %x = load i8, ptr %p",
    "%p = alloca { i8, i32 } | %q = alloca { i8, i32 } | store i8 97, ptr %p | "
    f"{COPY('%q', '%p', 8)} | %w = load i64, ptr %q | %x = trunc i64 %w to i8",
    "%v = insertelement <2 x i8> poison, i8 97, i32 1 | %p = alloca <2 x i8> | "
    "store <2 x i8> %v, ptr %p | %q = getelementptr i8, ptr %p, i64 1 | %x = load i8, ptr %q",
    "%x = select i1 true, i8 97, i8 poison",
    "%z = freeze i8 poison | %n = and i8 %z, 0 | %x = or i8 %n, 97",
]


@pytest.mark.parametrize("program", VALID)
def test_no_false_alarm(program):
    assert value(lines(f"{program} | ret i8 %x"), result="noundef i8", outside=OUTSIDE) == 97


def test_a_message_gives_the_access_the_object_and_its_birthplace():
    traced = run(
        lines(
            f"{NEW} | %q = getelementptr i8, ptr %p, i64 6 | "
            "store i32 1, ptr %q, align 1 | ret i32 0"
        ),
        outside=HEAP,
    )
    assert traced.fault.message == (
        "this store writes 4 bytes at `%p` + 6, and `%p` has 8 bytes "
        "(made by the `malloc` on line 2)"
    )
    assert traced.to_json()["accesses"] == [
        {"kind": "write", "object": "%p", "offset": 6, "size": 4, "line": 4}
    ]


def test_an_alloca_with_lifetime_markers_starts_dead():
    early = run(lines(f"%p = alloca i8 | store i8 1, ptr %p | {START} | ret i32 0"))
    assert (early.fault.code, early.fault.line) == ("outside-lifetime", 3)
    late = run(lines(f"%p = alloca i32 | {START} | {END} | %x = load i32, ptr %p | ret i32 %x"))
    assert (late.fault, late.result_origin.rule) == (None, "outside-lifetime")


def test_what_is_unsupported_does_no_harm_until_it_runs():
    body = 'br i1 %c, label %a, label %b | a: | call void asm "", ""() | ret i32 1 | b: | ret i32 2'
    assert value(lines(body), False, parameters="i1 %c") == 2
    assert "`asm`" in run(lines(body), True, parameters="i1 %c").fault.message


def test_a_fault_names_the_calls_that_led_to_it():
    inner = "define void @g() {\nstore i8 0, ptr null\nret void\n}"
    fault = run(lines("call void @g() | ret i32 0"), outside=inner).fault
    assert (fault.line, fault.calls) == (6, (("@f", 2),))


@pytest.mark.parametrize("callee", ["@one(i32 0)", "@llvm.ctpop.i32(i32 4)"])
def test_an_invoke_goes_on_to_its_first_label(callee):
    body = f"""%r = invoke i32 {callee} to label %ok unwind label %no
    ok: | %s = phi i32 [ %r, %0 ] | ret i32 %s
    no: | %l = landingpad {{ ptr, i32 }} cleanup | resume {{ ptr, i32 }} %l"""
    assert value(lines(body), outside="define i32 @one(i32) { ret i32 1 }") == 1


def test_a_constant_gep_into_a_declared_global_is_no_poison():
    """Its size is unknown, so `inbounds` cannot be held against it."""
    member = "getelementptr inbounds (i8, ptr @table, i64 60)"
    outside = "@table = external global [64 x i8]"
    traced = run(lines(f"%x = load i32, ptr {member} | ret i32 %x"), outside=outside)
    assert traced.fault.code == "unsupported"
    assert value(
        lines(f"%c = icmp ne ptr {member}, null | ret i1 %c"), result="i1", outside=outside
    )
