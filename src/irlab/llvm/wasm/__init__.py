"""LLVM as a page has it: Clang and `wasm-ld`, themselves compiled to WebAssembly."""
