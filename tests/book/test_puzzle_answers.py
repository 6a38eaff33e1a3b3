"""Answers of students who cut corners, and of students who are right in ways of their own."""

import re
from importlib import import_module

import pytest

from tests.lessons import puzzles

PUZZLES = puzzles()
LAYOUT = 'target datalayout = "e-p:64:8-i16:8-i32:8-f64:8"'


def changed(name, *changes, before=""):
    """The puzzle's name, and its solution with each `old, new` applied."""
    text = PUZZLES[name].shown_solution
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, (name, old)
        text = text.replace(old, new)
    if isinstance(PUZZLES[name].solution, str):
        return name, before + text
    return name, import_module("puzzles.compiler.worked").defined(
        PUZZLES[name].solution.__name__, PUZZLES[name].shown_solution, text
    )


def body(name, statements, before=""):
    """The puzzle's name, and its function with these statements, which `|` separates."""
    lines = statements.replace("|", "\n")
    return name, f"{before}\ndefine {PUZZLES[name].grader.signature} {{\n{lines}\n}}"


def by_address(pointer, offset):
    return f"%from = ptrtoint ptr {pointer} to i64\n%to = add i64 %from, {offset}\n%q = inttoptr i64 %to to ptr"


SAMPLE = "%twice = shl i64 %i, 1 | %k = add i64 %twice, %j | %rest = getelementptr i32, ptr %signal, i64 1"
AT = "call i32 @at(ptr %signal, ptr %signal, i64 1,"
SECRET = "getelementptr { ptr, i32, ptr }, ptr %pool, i64 %i"
STORE_B, LOAD_C = "  store i16 %b, ptr %into1\n", "  %c = load i16, ptr %from2\n"
COPY = "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n"
TAPS = "%from = getelementptr i8, ptr %source, i64 8 | %into = getelementptr i8, ptr %to, i64 8"
XORS = "%a = load i32, ptr %p | %b = load i32, ptr %q | %x = xor i32 %a, %b | store i32 %x, ptr %p"
FLAT = """entry: | br label %loop | loop: | %k = phi i64 [0, %entry], [%next, %loop]
%src = getelementptr i32, ptr %A, i64 %k | %dst = getelementptr i32, ptr %src, i64 6
%x = load i32, ptr %src | %y = load i32, ptr %dst | %z = add i32 %x, %y | store i32 %z, ptr %dst
%next = add i64 %k, 1 | %end = icmp eq i64 %next, 18 | br i1 %end, label %exit, label %loop
exit: | ret void"""


def through_a_copy(name):
    nest = PUZZLES[name].starter.replace("@f", "@nest")
    return body(
        name,
        """%t = alloca [24 x i32] | %old = load [24 x i32], ptr %A | store [24 x i32] %old, ptr %t
        call void @nest(ptr %t) | %new = load [24 x i32], ptr %t | store [24 x i32] %new, ptr %A
        ret void""",
        before=nest,
    )


# Each with words that its verdict must hold.
WRONG = {
    "xor swap": (body("swap", f"{XORS} | %c = load i32, ptr %q | %d = xor i32 %x, %c | store i32 %d, ptr %q | %e = load i32, ptr %p | %f = xor i32 %e, %d | store i32 %f, ptr %p | ret void"), "should write"),
    "gcd while b > 1": (changed("euclid", "icmp ne i32 %b, 0", "icmp ugt i32 %b, 1"), "should return 1"),
    "gcd while b > 0, signed": (changed("euclid", "icmp ne", "icmp sgt"), "should return"),
    "gcd in a global": (changed("euclid", "ret i32 %a", "store i32 %a, ptr @g\n%v = load i32, ptr @g\nret i32 %v", before="@g = global i32 0"), "without memory: see line 14"),
    "struct with its own layout": (("shrink", f"{LAYOUT}\n{{ i8, double, [9 x i8], i32, ptr, i16 }}".replace("f64:8", "f64:8-a:64")), "not the data layout"),
    "struct for another triple": (("shrink", 'target triple = "i686-linux-gnu"\n{ double, ptr, i32, i16, [9 x i8], i8 }'), "not the data layout"),
    "messages with their own layout": (("wire", LAYOUT + PUZZLES["wire"].starter), "no effect"),
    "messages at even addresses": (changed("wire", "align 1", "align 2"), "Misaligned"),
    "big-endian, then little": (changed("manual", "f64:32", "f64:32-e"), "little-endian"),
    "a pointer of 12 bits": (changed("manual", "p:16:16", "p:12:16"), "12 bits"),
    "a job by pointer size": (body("job_id", "%job = getelementptr ptr, ptr %link, i64 -3 | %id = load i32, ptr %job | %low = trunc i32 %id to i8 | ret i8 %low"), "i686"),
    "a sample of 10 bytes": (changed("sample_time", "{ i16, double }", "<{ i16, double }>"), "should return"),
    "the next entry, with nsw": (body("second_half", "%m = add nsw i8 %n, 1 | %w = zext i8 %m to i64 | %q = getelementptr i16, ptr %table, i64 %w | %v = load i16, ptr %q | ret i16 %v"), "= 127"),
    "a GEP for show": (changed("by_hand", "%q = getelementptr i8, ptr %p, i64 %offset", "%same = getelementptr i8, ptr %p, i64 0\n" + by_address("%same", "%offset")), "must make the address"),
    "a typed GEP by another name": (changed("portable", "i8, ptr %p", "[1 x i8], ptr %p"), "line 6"),
    "an index cut to 32 bits": (changed("checked_get", "%fits = icmp ult i64 %i", "%low = trunc i64 %i to i32\n%fits = icmp ult i32 %low"), "4294967296"),
    "digits up to a zero": (changed("backwards", "%digit\n  br label %test", "%digit\n%z = icmp eq i32 %digit, 0\nbr i1 %z, label %done, label %test"), "should return"),
    "no GEP to keep inbounds": (changed("backwards", "%next = getelementptr inbounds i32, ptr %p, i64 -1", by_address("%p", -4).replace("%q", "%next")), "must make the address"),
    "a packed job": (changed("job_priority", "{ i32, ptr, i32 }", "<{ i32, ptr, i32 }>"), "should return"),
    "the secret layout": (body("nth_session", f"%q = {SECRET}, i32 1 | %id = load i32, ptr %q | ret i32 %id"), "changes its secret"),
    "the secret size, and a call for show": (changed("nth_session", "getelementptr i8, ptr %pool, i64 %offset", SECRET), "changes its secret"),
    "the secret offset": (changed("nth_session", "%id = call i32 @session_id(ptr %session)", "%q = getelementptr ptr, ptr %session, i64 1\n%id = load i32, ptr %q"), "changes its secret"),
    "a library of one's own": (changed("nth_session", before="define i64 @session_size() { ret i64 24 }"), "line 1: `@session_size` is given"),
    "a star left in": (changed("tutorial", "ptr %q,", "i32* %q,"), "typed pointer on line 4"),
    "a word without its align": (changed("tutorial", ", align 2", ""), "Misaligned"),
    "a voice by a byte index": (changed("voices", "%q = getelementptr i16, ptr %voice, i32 %i", "%b = trunc i32 %i to i8\n%q = getelementptr i16, ptr %voice, i8 %b"), "= 300"),
    "records at even addresses": (changed("packed_count", "align 1", "align 2"), "Misaligned"),
    "mul nuw on a stride": (changed("any_view", "mul", "mul nuw"), "poison"),
    "a stride in records": (changed("any_view", "%records = mul i64 %i, %stride", "%step = sdiv i64 %stride, 31\n%records = mul i64 %i, %step", "i8, ptr %data", "[31 x i8], ptr %data"), "= 33"),
    "a memcpy of 8": (body("too_wide", f"{TAPS} | call void @llvm.memcpy.p0.p0.i64(ptr %into, ptr %from, i64 8, i1 false) | ret void", COPY), "field next door"),
    "b stored before c is loaded": (changed("any_source", STORE_B, "", LOAD_C, STORE_B + LOAD_C), "should write"),
    "the offset times the stride": (changed("lower_it", "mul i64 %i, %stride", "add i64 %i, %offset", "add i64 %offset, %steps", "mul i64 %steps, %stride"), "smallest failing"),
    "sizes of 0 x 0": (changed("windows", "i64 %rows, i64 3", "i64 0, i64 0"), "0 × 0"),
    "a row too many": (changed("windows", "%n, 2", "%n, 1"), "2 × 3, and the matrix is 1 × 3"),
    "no call of @at": (body("windows", f"{SAMPLE} | %q = getelementptr i32, ptr %rest, i64 %k | %v = load i32, ptr %q | ret i32 %v"), "one call of `@at`"),
    "the indices in the offset": (body("windows", f"{SAMPLE} | %v = call i32 @at(ptr %rest, ptr %rest, i64 %k, i64 1, i64 3, i64 0, i64 0, i64 %i, i64 %j) | ret i32 %v"), "strides"),
    "an output of no size": (changed("fill_in", "i64 0, i64 %size0, i64 %size1", "i64 0, i64 0, i64 0"), "same sizes"),
    "free(null)": (changed("borrow", "@free(ptr %allocated)", "@free(ptr null)"), "never freed"),
    "free in dead code": (changed("borrow", "call void @free", "ret i16 %value\nnever:\ncall void @free"), "never freed"),
    "the original, read": (changed("borrow", "%aligned = load ptr, ptr %second", "%aligned = load ptr, ptr %from"), "from the copy"),
    "a position cut to a byte": (changed("transposed", "%i = udiv i64 %k, %m", "%low = and i64 %k, 255\n%i = udiv i64 %low, %m"), "= 300"),
    "a guard with nsw": (changed("guard", "sub i64", "sub nsw i64"), "poison"),
    "an unsigned guard alone": (body("guard", "%end = add i64 %first, %count | %ok = icmp ule i64 %end, %m | ret i1 %ok"), "should return"),
    "totals in a second table": (through_a_copy("running_totals"), "no second table"),
    "rows in a second table": (through_a_copy("rows_anyway"), "no second table"),
    "charges after 8 n + 4": (changed("charge", "%masses, i64 %n", "%masses, i64 4"), "smallest failing"),
    "a lane from the address alone": (changed("by_pointer", "urem i64 %bytes, 40", "urem i64 %here, 32"), "smallest failing"),
    "ranges of one length": (changed("overlap_test", "ptr %b, i64 %n\n", "ptr %b, i64 %m\n"), "should return"),
    "a copy only for equal pointers": (changed("keep_the_promise", "call void @add(ptr %to, ptr %copy)", "%same = icmp eq ptr %to, %from\n%safe = select i1 %same, ptr %copy, ptr %from\ncall void @add(ptr %to, ptr %safe)"), "Aliasing"),
    "sums without @add": (body("keep_the_promise", "%x = load <3 x i32>, ptr %from, align 4 | %y = load <3 x i32>, ptr %to, align 4 | %z = add <3 x i32> %x, %y | store <3 x i32> %z, ptr %to, align 4 | ret void"), "one call of `@add`"),
    "a path of four steps at most": (changed("stage_1", "in path:", "in path[:4]:"), "misses"),
    "%i for %k": (changed("stage_2", "%k{axis}", "%i{axis}"), "may be negative"),
    "three axes at most": (changed("stage_2", "%s{axis}", "%s{min(axis, 2)}"), "misses"),
    "an unsigned field widened in an alloca": (changed("stage_3", 'lines.append(f"%value = {extend} {t} {last} to i64")', 'lines.append(f"%value = sext {t} {last} to i64" if extend == "sext" else f"%w = alloca i64\\nstore {t} {last}, ptr %w\\n%value = load i64, ptr %w")'), "gives undefined bits"),
    "every signed field negative": (changed("stage_3", 'f"%value = {extend} {t} {last} to i64"', 'f"%value.w = zext {t} {last} to i64\\n%value = or i64 %value.w, {-(leaf.kind == \'i\') << bits}"'), "misses"),
    "an index by remainder": (changed("stage_4", "{k}.wrapped = add i64 {i}, {n}", "{k}.rest = srem i64 {i}, {n}\n{k}.wrapped = add i64 {k}.rest, {n}"), "misses"),
    "a bit-field through an i32": (body("set_level", "%w = load i32, ptr %s | %k = and i32 %w, -2033 | %v = and i16 %level, 127 | %z = zext i16 %v to i32 | %m = shl i32 %z, 4 | %n = or i32 %k, %m | store i32 %n, ptr %s | ret void"), "writes `id` too"),
    "a length of one byte": (changed("last_sample", "%length = load i32, ptr %p", "%low = load i8, ptr %p\n%length = zext i8 %low to i32"), "should return"),
    "two strides at most": (changed("promise", "*steps", "*steps[:2]"), "element [0, 0, 1]"),
    "a height one bit off": (changed("window_overhang", "%size, 32", "%size, 31"), "should return"),
    "a colour that is not passed": (body("send_colour", "%v = load <3 x i32>, ptr %p, align 4 | %m = mul <3 x i32> %v, <i32 1, i32 587, i32 113> | %r = call i32 @llvm.vector.reduce.add.v3i32(<3 x i32> %m) | ret i32 %r", "declare i32 @llvm.vector.reduce.add.v3i32(<3 x i32>)"), "must come from a call"),
    "cleared, then stored whole": (changed("sealed", "store i8 %tag, ptr %record", "%pair = insertvalue { i8, i32 } zeroinitializer, i8 %tag, 0\nstore { i8, i32 } %pair, ptr %record"), "still `undef`"),
    "no markers": (changed("or_default", "call void @llvm.lifetime", "; call void @llvm.lifetime"), "start the lifetime of `%slot`"),
    "a default before the start": (changed("or_default", "alloca i32", "alloca i32\nstore i32 -1, ptr %slot"), "line 4"),
    "a pointer as an i64": (changed("retyped", "i8, ptr,", "i8, i64,"), "i686"),
    "a Booking's offset in bits": (changed("booking", "i64 20", "i64 160"), "Out of bounds"),
}  # fmt: skip

RIGHT = {
    "a swap through xor": body("swap", f"{XORS} | %c = xor i32 %x, %a | %d = xor i32 %x, %b | store i32 %c, ptr %p | store i32 %d, ptr %q | ret void"),
    "gcd by recursion": body("euclid", "%z = icmp eq i32 %y, 0 | br i1 %z, label %done, label %alloca | done: | ret i32 %x | alloca: ; %t = alloca i32 | %r = urem i32 %x, %y | %g = call i32 @gcd(i32 %y, i32 %r) | ret i32 %g"),
    "a named struct": ("shrink", "%T = type { ptr, double, i32, i8, [9 x i8], i16 }"),
    "messages in bytes": body("wire", "%q = getelementptr inbounds [10 x i8], ptr %p, i64 %i, i64 6 | %v = load i32, ptr %q, align 1 | ret i32 %v"),
    "spaces round a layout": ("manual", "\n  E-p:16:16-i32:16-f64:32 \n"),
    "a target datalayout line": ("manual", ' target datalayout = "E-p:16:16-i32:16-f64:32" ; mine\n'),
    "a layout in quotes": ("manual", '"e-p:16:16-i32:16-f64:32-E"'),
    "a job by inbounds": changed("job_id", "getelementptr i8", "getelementptr inbounds i8"),
    "a sample without the last index": changed("sample_time", "%i, i32 0", "%i"),
    "the next entry, in a byte": body("second_half", "%m = add nuw i8 %n, 1 | %w = zext i8 %m to i32 | %q = getelementptr i16, ptr %table, i32 %w | %v = load i16, ptr %q | ret i16 %v"),
    "an offset by or": changed("by_hand", "add i64 %both", "or disjoint i64 %both"),
    "a constant sizeof": body("portable", "%o = mul i64 %i, ptrtoint (ptr getelementptr (%O, ptr null, i64 1) to i64) | %f = getelementptr %O, ptr null, i64 0, i32 2, i64 %j | %g = ptrtoint ptr %f to i64 | %r = getelementptr i8, ptr %p, i64 %o | %q = getelementptr i8, ptr %r, i64 %g | %v = load i32, ptr %q | ret i32 %v", "%O = type { i32, double, [4 x i32] }"),
    "a get without a branch": body("checked_get", "%ok = icmp ult i64 %i, 4 | %k = and i64 %i, 3 | %q = getelementptr i32, ptr %a, i64 %k | %v = load i32, ptr %q | %r = select i1 %ok, i32 %v, i32 -1 | ret i32 %r"),
    "digits with nsw": changed("backwards", "mul i32", "mul nuw nsw i32"),
    "a job in pointers": body("job_priority", "%q = getelementptr ptr, ptr %job, i64 2 | %v = load i32, ptr %q | ret i32 %v"),
    "declares of one's own": changed("nth_session", before="declare i64 @session_size()\ndeclare i32 @session_id(\n  ptr)\n%Session = type opaque"),
    "a star in a comment": changed("tutorial", "%word", "%bitcast", before="; was [4 x i16]*"),
    "a mixer by its struct": changed("voices", "%voices = load ptr, ptr %mixer", "%all = load { ptr, i32 }, ptr %mixer\n%voices = extractvalue { ptr, i32 } %all, 0"),
    "a whole record loaded": body("packed_count", "%q = getelementptr %R, ptr %events, i64 %i | %r = load %R, ptr %q, align 1 | %v = extractvalue %R %r, 2 | ret i32 %v", "%R = type <{ double, i16, i32 }>"),
    "mul nsw on a stride": changed("any_view", "mul", "mul nsw", "getelementptr", "getelementptr inbounds"),
    "a memcpy of 6": body("too_wide", f"{TAPS} | call void @llvm.memcpy.p0.p0.i64(ptr %into, ptr %from, i64 6, i1 false) | ret void", COPY),
    "stores in another order": changed("any_source", STORE_B, "", "  ret", STORE_B + "  ret"),
    "MLIR's own flags": changed("lower_it", "mul", "mul nuw nsw", "getelementptr", "getelementptr inbounds nuw"),
    "indices under other names": changed("windows", "%i", "%row", "%j", "%column", "%rows", "%count", before="declare i32 @at(ptr, ptr, i64, i64, i64, i64, i64, i64, i64)"),
    "a space before the bracket": changed("fill_in", "@gather(", '@"gather" ('),
    "@free (": changed("borrow", "@free(", "@free ("),
    "free declared, and called by a helper": changed("borrow", "call void @free", "call void @drop", before="declare void @free(ptr)\ndefine void @drop(ptr %p) {\ncall void @free(ptr %p)\nret void\n}"),
    "signed division": changed("transposed", "udiv", "sdiv", "urem", "srem"),
    "a guard in 128 bits": body("guard", "%f = sext i64 %first to i128 | %c = sext i64 %count to i128 | %w = sext i64 %m to i128 | %e = add i128 %f, %c | %a = icmp sle i128 %e, %w | %b = icmp sgt i64 %first, -1 | %ok = and i1 %a, %b | ret i1 %ok"),
    "ranges that are not apart": changed("overlap_test", "ult", "uge", "%shared = and i1 %a.early, %b.early", "%apart = or i1 %a.early, %b.early\n%shared = xor i1 %apart, true"),
    "a copy as a vector": changed("keep_the_promise", "[3 x i32]", "<3 x i32>", "ptr %from\n", "ptr %from, align 4\n"),
    "totals in one flat loop": body("running_totals", FLAT),
    "a row at a time, as a vector": changed("rows_anyway", "load i32, ptr %below", "load <5 x i32>, ptr %below, align 4", "add i32 %old, 1", "add <5 x i32> %old, splat (i32 1)", "store i32 %new, ptr %right", "store <5 x i32> %new, ptr %right, align 4", "i.next, 5", "i.next, 1"),
    "charges in halves": body("charge", "%s = mul i64 %n, 6 | %k = add i64 %s, %i | %q = getelementptr i16, ptr %p, i64 %k | %v = load i16, ptr %q | ret i16 %v"),
    "back to the block's start": changed("by_pointer", "%q = getelementptr %Block, ptr %p, i64 %block,", "%back = sub i64 0, %within\n%own = getelementptr inbounds i8, ptr %one, i64 %back\n%q = getelementptr %Block, ptr %own, i64 0,"),
    "a field with nuw": changed("stage_1", "getelementptr", "getelementptr inbounds nuw"),
    "a record with nsw": changed("stage_2", "mul", "mul nsw", "getelementptr", "getelementptr inbounds"),
    "a swap by isnative": changed("stage_3", 'leaf.str[0] == ">"', 'leaf != leaf.newbyteorder("<")'),
    "an index with nsw": changed("stage_4", "add", "add nsw"),
    "a bit-field cut by shifts": changed("set_level", "and i16 %level, 127", "shl i16 %level, 9", "shl i16 %value, 4", "lshr i16 %value, 5"),
    "samples by byte offset": body("last_sample", "%n = load i32, ptr %p | %end = getelementptr i16, ptr %p, i32 %n | %q = getelementptr i8, ptr %end, i64 4 | %v = load i16, ptr %q | ret i16 %v"),
    "an alignment as NumPy's integer": changed("promise", "int(", "("),
    "a height by ashr": changed("window_overhang", "lshr", "ashr"),
    "a colour with other unused bits": changed("send_colour", "zext", "sext"),
    "fields widened over their padding": body("sealed", "%r = alloca [3 x i32] | %t = zext i8 %tag to i32 | %u = zext i16 %unit to i32 | %a = insertvalue [3 x i32] poison, i32 %t, 0 | %b = insertvalue [3 x i32] %a, i32 %count, 1 | %c = insertvalue [3 x i32] %b, i32 %u, 2 | store [3 x i32] %c, ptr %r | %s = call i32 @checksum(ptr %r) | ret i32 %s"),
    "markers with a size": changed("or_default", ".p0(ptr", ".p0(i64 4, ptr"),
    "a Route without nesting": changed("retyped", "%Stop, %Stop }", "%Stop, i32, i16, i16 }", "i32 4, i32 2", "i32 6"),
    "a Booking in shorts": changed("booking", "[32 x i8]", "[16 x i16]", "i64 20", "i64 10"),
}  # fmt: skip


def test_every_puzzle_is_tried_both_ways():
    assert {name for (name, _), _ in WRONG.values()} == set(PUZZLES)
    assert {name for name, _ in RIGHT.values()} == set(PUZZLES)


@pytest.mark.parametrize("title", WRONG)
def test_a_wrong_answer_fails(title):
    (name, answer), words = WRONG[title]
    verdict = PUZZLES[name].check(answer)
    assert not verdict.passed and words in verdict.text, verdict


@pytest.mark.parametrize("title", RIGHT)
def test_a_right_answer_passes(title):
    name, answer = RIGHT[title]
    verdict = PUZZLES[name].check(answer)
    assert verdict.passed, verdict


HIDDEN = {
    "a read in @at": (changed("windows", AT, AT.replace("i64 1", "i64 99")), "inside `@at`, which line 5 calls"),
    "poison in @at": (changed("windows", "i64 2, i64 1,", "i64 2, i64 -1,"), "from line 5"),
    "a small result": (changed("borrow", "alloca { ptr, ptr, i64, [1 x i64], [1 x i64] }", "alloca ptr"), "Out of bounds, line 4"),
    "memory from @copy": (changed("borrow", "i16, ptr %aligned", "[99 x i16], ptr %aligned"), "on line 4"),
    "no closing brace": (changed("fill_in", "ret void\n}", "ret void"), "line 10"),
    "a wrong declare": (changed("nth_session", "call i64 @session_size()", "call i64 @session_size(i8 0)"), "line 3"),
}  # fmt: skip


@pytest.mark.parametrize("title", HIDDEN)
def test_a_message_points_into_the_answer(title):
    (name, answer), words = HIDDEN[title]
    text = PUZZLES[name].check(answer).text
    assert words in text, text
    assert max(map(int, re.findall(r"[Ll]ine (\d+)", text))) <= answer.count("\n") + 1, text
    assert not re.search(r"%\d", text), text  # as MLIR names its values


@pytest.mark.parametrize("name", ["stage_1", "stage_2", "stage_3", "stage_4"])
def test_a_stage_is_told_nothing_of_the_other_stages(name):
    puzzle = PUZZLES[name]
    for answer in (*puzzle.mistakes.values(), lambda *known: "", lambda *known: "%x = lod"):
        shown = re.sub("<[^>]*>", "", puzzle.check(answer, reveal=False).html)
        assert not re.search(r"[Ll]ine \d", shown), shown
        assert name == "stage_3" or "%value.raw" not in shown
    assert "must return IR" in puzzle.check(lambda *known: None).text


def test_objects_are_drawn_with_the_tasks_fields():
    for name, field in [("job_priority", "session"), ("wire", "channel"), ("charge", "mass[0]")]:
        _, answer = body(name, f"ret {PUZZLES[name].grader.signature.result} 0")
        assert f'title="{field}"' in PUZZLES[name].check(answer).html
