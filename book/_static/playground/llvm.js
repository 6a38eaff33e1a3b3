// What Python needs of the WebAssembly build of LLVM: src/irlab/llvm/wasm/tools.py calls these.
// `bundle` is that build, loaded. `announce` tells the page how long it should wait for a call.

const MOST_DUMPED = 128 * 2 ** 20;
const MOST_PRINTED = 2 ** 20;
const ENOSYS = 52;

class Overflow extends Error {}

class Exit extends Error {
  constructor(status) {
    super();
    this.status = status;
  }
}

// Collects what is written, up to a limit.
class Sink {
  chunks = [];
  size = 0;

  constructor(most) {
    this.most = most;
  }

  write = (chunk) => {
    if (!chunk) return;
    if (this.size + chunk.length > this.most) throw new Overflow("it printed over 1 MiB");
    this.chunks.push(chunk.slice());
    this.size += chunk.length;
  };

  bytes() {
    const all = new Uint8Array(this.size);
    this.chunks.reduce((at, chunk) => (all.set(chunk, at), at + chunk.length), 0);
    return all;
  }
}

function reader(bytes) {
  let at = 0;
  return (size) => (at < bytes.length ? bytes.subarray(at, (at += size)) : null);
}

// A reader's code may print and exit. It is refused every other call to the system.
function systemCalls(memory, printed) {
  const offered = {
    fd_write(descriptor, vectors, count, writtenAt) {
      const view = new DataView(memory().buffer);
      const before = printed.size;
      for (let at = vectors; at < vectors + 8 * count; at += 8) {
        const [start, size] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
        printed.write(new Uint8Array(view.buffer, start, size));
      }
      view.setUint32(writtenAt, printed.size - before, true);
      return 0;
    },
    proc_exit(status) {
      throw new Exit(status);
    },
  };
  const calls = new Proxy(offered, { get: (_, name) => offered[name] ?? (() => ENOSYS) });
  return new Proxy({}, { get: () => calls });
}

export function llvmTools(bundle, announce) {
  const headers = {};

  function watched(seconds, late, work) {
    announce(seconds, late);
    try {
      work();
      return null;
    } catch (error) {
      return error;
    } finally {
      announce(null);
    }
  }

  return {
    addHeader(path, content) {
      const folders = path.split("/");
      const name = folders.pop();
      folders.reduce((tree, folder) => (tree[folder] ??= {}), headers)[name] = content.toJs();
    },

    run(command, given, withHeaders, seconds, late) {
      const input = given.toJs();
      const [output, messages] = [new Sink(MOST_DUMPED), new Sink(MOST_DUMPED)];
      const files = { ...(withHeaders && headers), "<string>": input };
      const streams = { stdin: reader(input), stdout: output.write, stderr: messages.write };
      const options = { ...streams, synchronously: true, decodeASCII: false };
      const error = watched(seconds, late, () => bundle.runLLVM(command.toJs(), files, options));
      return {
        succeeded: !error,
        overflowed: error instanceof Overflow,
        trap: !error || error instanceof bundle.Exit ? "" : String(error.message ?? error),
        output: output.bytes(),
        messages: messages.bytes(),
      };
    },

    execute(binary, given, call) {
      const { base, frame, repeat, seconds, late } = Object.fromEntries(
        call.toJs({ dict_converter: (entries) => [...entries] }),
      );
      const [image, printed] = [given.toJs(), new Sink(MOST_PRINTED)];
      let exports;
      let quickest = Infinity;
      const error = watched(seconds, late, () => {
        const imports = systemCalls(() => exports.memory, printed);
        ({ exports } = new WebAssembly.Instance(new WebAssembly.Module(binary.toJs()), imports));
        new Uint8Array(exports.memory.buffer).set(image, base);
        exports.__wasm_call_ctors();
        for (let turn = 0; turn < repeat; turn++) {
          const start = performance.now();
          exports["irlab.start"](frame);
          quickest = Math.min(quickest, performance.now() - start);
        }
        exports.fflush(0);
        image.set(new Uint8Array(exports.memory.buffer, base, image.length));
      });
      return {
        image,
        printed: printed.bytes(),
        seconds: quickest / 1000,
        trap: !error || error instanceof Exit ? "" : error.message,
        status: error?.status,
      };
    },
  };
}
