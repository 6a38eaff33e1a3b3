// Runs irlab under Pyodide. A message, in either direction, is a name and then its arguments.
import { llvmTools } from "./llvm.js";

const say = (...message) => postMessage(message);
const lastLine = (error) => String(error?.message ?? error).trim().split("\n").pop();
let python, page, wheel;
let numpyCaching = "default";

// Runs `action` with some of an object's properties replaced.
async function patched(object, replacements, action) {
  const originals = Object.fromEntries(Object.keys(replacements).map((name) => [name, object[name]]));
  Object.assign(object, replacements);
  try {
    return await action();
  } finally {
    Object.assign(object, originals);
  }
}

async function start({ pyodide, library, numpy }) {
  // When one of its downloads fails or is damaged, Pyodide waits for ever. So they are watched here.
  const giveUp = (why) => new Promise(() => say("failure", why)); // the page ends this worker
  const [plainFetch, instantiate] = [fetch, WebAssembly.instantiateStreaming];
  async function watchedFetch(address, options) {
    const response = await plainFetch(address, options).catch(() => null);
    return response?.ok ? response : giveUp(`${new URL(address).pathname.split("/").pop()} did not arrive`);
  }
  const instantiateStreaming = (...details) =>
    instantiate(...details).catch((error) => giveUp(`pyodide.asm.wasm is unusable (${lastLine(error)})`));

  const archive = watchedFetch(library);
  const { loadPyodide } = await import(`${pyodide}pyodide.mjs`).catch(() =>
    giveUp(`pyodide.mjs did not arrive from ${new URL(pyodide).host}`),
  );
  say("stage", 1);
  const load = () => loadPyodide({ indexURL: pyodide, env: { IRLAB_BOOK: "1" } });
  python = await patched(self, { fetch: watchedFetch }, () => patched(WebAssembly, { instantiateStreaming }, load));
  say("stage", 2);
  python.unpackArchive(await (await archive).arrayBuffer(), "zip");
  page = python.pyimport("irlab.apps.page").Page();
  wheel = numpy;
  say("ready");
}

// The package can only fetch and compile its files itself. The page has done both, so the package's
// request for a module is answered with the module's name, and compiling looks that up.
async function importLLVM(parts) {
  async function fetch(address) {
    const name = address.pathname.split("/").pop();
    return new Response(name.endsWith(".wasm") ? name : parts[name]);
  }
  const compileStreaming = async (response) => parts[await response.text()];
  const bundle = await patched(self, { fetch }, () => import(parts.bundle)).catch(() => {
    throw new Error("bundle.js did not arrive, or is damaged");
  });
  await patched(WebAssembly, { compileStreaming }, () => bundle.runLLVM(null, {}, { fetchProgress() {} }));
  return bundle;
}

async function attach(parts) {
  try {
    const bundle = await importLLVM(parts);
    const announce = (seconds, message) => say("announce", seconds, message);
    python.FS.writeFile("/headers.zip", new Uint8Array(parts["headers.zip"]));
    page.attach_llvm(llvmTools(bundle, announce), "/headers.zip");
    say("attached");
  } catch (error) {
    say("notAttached", lastLine(error));
  }
}

// Gives the reason if it cannot.
async function loadNumPy() {
  if (!wheel) return "This needs NumPy, and this copy of the book was built without it.";
  say("loadingNumPy");
  try {
    const response = await fetch(wheel.address, { integrity: wheel.integrity, cache: numpyCaching });
    python.unpackArchive(await response.arrayBuffer(), "wheel");
  } catch {
    numpyCaching = "reload";
    return "NumPy could not be loaded: its wheel did not arrive, or is damaged.";
  }
  python.pyimport("importlib").invalidate_caches();
}

async function respond(request) {
  let reply = JSON.parse(page.respond(request));
  if (reply.needs === "numpy") {
    const obstacle = await loadNumPy();
    if (obstacle) return say("unanswered", obstacle);
    reply = JSON.parse(page.respond(request));
  }
  say("reply", reply);
}

async function obey([name, argument]) {
  try {
    await { start, attach, respond }[name](argument);
  } catch (error) {
    // An exception in Python leaves it usable. Anything else may not.
    const isUsable = page && error?.name === "PythonError";
    if (isUsable) say("unanswered", `irlab could not finish this in the browser: ${lastLine(error)}`);
    else say("failure", lastLine(error));
  }
}

let latest = Promise.resolve();
self.onmessage = ({ data }) => {
  latest = latest.then(() => obey(data));
};
