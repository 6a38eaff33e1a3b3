// Runs irlab under Pyodide. The first message says where both are, and each later one is a request.
let page;

async function start({ pyodide, library }) {
  const archive = fetch(library);
  let loadPyodide;
  try {
    ({ loadPyodide } = await import(`${pyodide}pyodide.mjs`));
  } catch {
    return postMessage({ missing: true });
  }
  postMessage({ stage: 1 });
  const python = await loadPyodide({ indexURL: pyodide, env: { IRLAB_BOOK: "1" } });
  postMessage({ stage: 2 });
  python.unpackArchive(await (await archive).arrayBuffer(), "zip");
  page = python.pyimport("irlab.apps.page").Page();
  postMessage({ ready: true });
}

// When one of its downloads fails, Pyodide waits for ever. So they are watched here.
const plainFetch = self.fetch;
self.fetch = async (address, options) => {
  const response = await plainFetch(address, options).catch(() => null);
  if (response?.ok) return response;
  postMessage({ failure: `${new URL(address).pathname.split("/").pop()} did not arrive` });
  return new Promise(() => {}); // the page ends this worker
};

self.onmessage = async ({ data }) => {
  try {
    if (page) postMessage({ reply: JSON.parse(page.respond(data)) });
    else await start(data);
  } catch (error) {
    // An exception in Python leaves it usable. Anything else may not.
    const usable = Boolean(page) && error.name === "PythonError";
    postMessage({ failure: String(error.message).trim().split("\n").pop(), usable });
  }
};
