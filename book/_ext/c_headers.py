"""Packs the standard headers that Clang reads in a page: those that it reads natively.

All of Zig's would take 170 MB. So these are the usual ones, and whatever they may include.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from irlab.llvm.zig import package_folder

_STANDARD = """
    assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign
    stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath
    threads time uchar wchar wctype
    alloca arpa/inet dirent elf endian fcntl malloc memory netinet/in netinet/ip netinet/tcp
    netinet/udp poll pthread strings sys/epoll sys/mman sys/socket sys/stat sys/time sys/types
    sys/uio termios unistd emmintrin xmmintrin
"""
# Each matches the folders of one system's C libraries.
_SYSTEMS = ("linux|glibc|musl", "darwin", "windows", "freebsd", "netbsd", "openbsd")
_SHARED = ("include", "libcxx/include", "libcxxabi/include")
# Large, and included only under conditions that seldom hold.
_LEFT_OUT = {"windows.h", "winsock2.h", "x86intrin.h", "immintrin.h", "arm_neon.h", "altivec.h"}
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include(?:_next)?[ \t]*[<"]([\w./+-]+)[>"]', re.MULTILINE)


def pack_headers(path: Path) -> None:
    lib = Path(package_folder(), "lib")
    names = {f"{name}.h" for name in _STANDARD.split()}
    names |= {file.name for file in (lib / "libcxx/include").iterdir() if file.name.islower()}
    libraries = sorted((lib / "libc/include").iterdir())
    files: set[Path] = set()
    for system in _SYSTEMS:
        own = [folder for folder in libraries if re.search(system, folder.name)]
        files.update(_reached(names, [*(lib / shared for shared in _SHARED), *own]))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(files):
            entry = zipfile.ZipInfo(file.relative_to(lib).as_posix())  # with no date of today's
            archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)


def _reached(names: set[str], folders: list[Path]) -> Iterator[Path]:
    """Conditions are not evaluated, so this errs on the side of too many."""
    seen, waiting = names | _LEFT_OUT, list(names)
    while waiting:
        name = waiting.pop()
        for file in filter(Path.is_file, (folder / name for folder in folders)):
            yield file
            for included in map(bytes.decode, _INCLUDE.findall(file.read_bytes())):
                beside = posixpath.normpath(posixpath.join(posixpath.dirname(name), included))
                new = {one for one in (included, beside) if ".." not in one} - seen
                seen |= new
                waiting += new
