"""Writes the table of common targets' data layouts, as LLVM gives them."""

import json
from pathlib import Path

from irlab.llvm.process import ask
from irlab.sizes.targets import TABLE

TRIPLES = """
    x86_64-unknown-linux-gnu x86_64-pc-linux-gnu x86_64-linux-gnu x86_64-unknown-linux-musl
    x86_64-apple-macosx x86_64-apple-darwin x86_64-pc-windows-msvc x86_64
    i686-unknown-linux-gnu i686-pc-linux-gnu i686-linux-gnu i386-unknown-linux-gnu
    i686-pc-windows-msvc
    aarch64-unknown-linux-gnu aarch64-linux-gnu arm64-apple-macosx arm64-apple-darwin
    aarch64-apple-darwin aarch64-pc-windows-msvc aarch64_be-unknown-linux-gnu aarch64
    armv7-unknown-linux-gnueabihf armv7-linux-gnueabihf thumbv7em-none-eabi
    riscv32-unknown-elf riscv64-unknown-linux-gnu riscv32 riscv64
    powerpc-unknown-linux-gnu powerpc64-unknown-linux-gnu powerpc64le-unknown-linux-gnu
    mips-unknown-linux-gnu s390x-unknown-linux-gnu sparc-unknown-linux-gnu
    wasm32-unknown-unknown wasm64-unknown-unknown wasm32
    nvptx64-nvidia-cuda amdgcn-amd-amdhsa spirv64-unknown-unknown bpfel
    s390x-linux-gnu powerpc-linux-gnu powerpc64-linux-gnu powerpc64le-linux-gnu mips-linux-gnu
    riscv64-linux-gnu
    avr avr-unknown-unknown msp430 msp430-unknown-elf
"""

if __name__ == "__main__":
    table = {triple: ask("datalayout_of", triple) for triple in TRIPLES.split()}
    Path(TABLE).write_text(json.dumps(table, indent=2) + "\n", encoding="utf-8")
