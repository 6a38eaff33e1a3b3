"""Which of the standard headers in the `ziglang` package serve a target, and with what macros."""

import re

# From the start of a triple to Zig's name for the architecture, and for its family.
_ARCHITECTURES = (
    ("x86_64|amd64", "x86_64", "x86"),
    ("i.86", "x86", "x86"),
    ("aarch64|arm64", "aarch64", "aarch64"),
    ("arm|thumb", "arm", "arm"),
    ("riscv32", "riscv32", "riscv"),
    ("riscv64", "riscv64", "riscv"),
    ("powerpc64|ppc64", "powerpc64", "powerpc"),
    ("powerpc|ppc", "powerpc", "powerpc"),
    ("mips64", "mips64", "mips"),
    ("mips", "mips", "mips"),
    ("sparc", "sparc64", "sparc"),
    ("loongarch", "loongarch64", "loongarch"),
)
_MUSL = "{name}-linux-musl generic-musl {family}-linux-any any-linux-any"
# The folders of each C library. Any other target has only Clang's own headers.
_C_LIBRARIES = {
    "linux-musl": _MUSL,
    "^(powerpc|ppc)64-.*linux": _MUSL,  # Zig has no glibc for this ABI
    "linux": "{family}-linux-gnu generic-glibc {family}-linux-any any-linux-any",
    "apple|darwin|macos": "any-darwin-any",
    "windows|mingw": "any-windows-any",
    "^wasm32": "wasm-wasi-musl generic-musl",
    "freebsd": "{name}-freebsd-none generic-freebsd",
    "netbsd": "{name}-netbsd-none generic-netbsd",
    "openbsd": "{name}-openbsd-none generic-openbsd",
}
_C_FLAGS = {
    "linux(?!-musl)": "-D__GLIBC_MINOR__=31",
    "^wasm32": "-D__wasi__",
    "windows(?!-gnu)": "-fgnuc-version=4.2.1",  # the headers are MinGW's
    "^i.86.*windows": "-D_X86_",
}
# Zig ships libc++ unconfigured, and `zig c++` defines these.
_LIBCXX = (
    "ABI_VERSION=1",
    "ABI_NAMESPACE=__1",
    "HAS_FILESYSTEM",
    "HAS_LOCALIZATION",
    "HAS_MONOTONIC_CLOCK",
    "HAS_RANDOM_DEVICE",
    "HAS_TERMINAL",
    "HAS_UNICODE",
    "HAS_WIDE_CHARACTERS",
    "HAS_VENDOR_AVAILABILITY_ANNOTATIONS=0",
    "PSTL_BACKEND_SERIAL",
    "HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE",
    "ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE",
)


def header_folders(language: str, triple: str) -> list[str]:
    """Relative to the package's `lib`, in the order of search."""
    start = triple.partition("-")[0]
    known = (names for pattern, *names in _ARCHITECTURES if re.match(pattern, start))
    name, family = next(known, (start, start))
    libc_folders = _c_library(triple).format(name=name, family=family).split()
    folders = ["include", *(f"libc/include/{folder}" for folder in libc_folders)]
    return ["libcxx/include", "libcxxabi/include", *folders] if language == "c++" else folders


def header_arguments(language: str, triple: str) -> list[str]:
    macros = [flag for pattern, flag in _C_FLAGS.items() if re.search(pattern, triple)]
    if language == "c++":
        libc = _c_library(triple)
        varying = (
            f"HAS_MUSL_LIBC={int('musl' in libc)}",
            f"HAS_THREADS={int('wasi' not in libc and bool(libc))}",
        )
        macros += [f"-D_LIBCPP_{macro}" for macro in (*_LIBCXX, *varying)]
    folders = header_folders(language, triple)
    return ["-nostdinc", *(f"-isystem{folder}" for folder in folders), *macros]


def _c_library(triple: str) -> str:
    return next((dirs for system, dirs in _C_LIBRARIES.items() if re.search(system, triple)), "")
