// What Python needs of the WebAssembly build of LLVM. `bundle` is the loaded module of that build.
export function llvmTools(bundle) {
  return { bundle };
}
