// A worker that gets LLVM's files, from the browser's cache or from the book, and compiles them.
// It is apart from Python's, which goes on answering meanwhile and may be stopped.
self.onmessage = async ({ data: { files, cacheName } }) => {
  // A browser may refuse its storage, or have none for a page that is not served securely.
  const cache = await self.caches?.open(cacheName).catch(() => undefined);
  let isKept = Boolean(cache);
  let received = 0;

  async function download({ name, address, size }) {
    const response = await fetch(address, { cache: "no-store" }).catch(() => {
      throw new Error(`${name} did not arrive`);
    });
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
    const counter = new TransformStream({
      transform(chunk, stream) {
        postMessage({ received: (received += chunk.length) });
        stream.enqueue(chunk);
      },
    });
    // Not a Blob, which a browser that is short of disk may fail to make.
    const packed = await new Response(response.body.pipeThrough(counter)).arrayBuffer().catch(() => {
      throw new Error(`the download of ${name} broke off`);
    });
    if (packed.byteLength === size) return packed;
    throw new Error(`${name} came with ${packed.byteLength} bytes, and should have ${size}`);
  }

  async function contentOf(file) {
    const stored = await cache?.match(file.address).catch(() => undefined);
    if (stored) {
      received += file.size;
      return unpack(stored).catch(async () => {
        await cache.delete(file.address);
        throw new Error(`this browser's copy of ${file.name} was damaged, and is now removed`);
      });
    }
    const packed = await download(file);
    const content = await unpack(new Response(packed)).catch(() => {
      throw new Error(`${file.name} arrived damaged`);
    });
    await cache?.put(file.address, new Response(packed)).catch(() => (isKept = false));
    return content;
  }

  try {
    if (cache) await dropOthers(cache, files).catch(() => (isKept = false));
    const parts = {};
    for (const file of files) {
      const content = await contentOf(file);
      parts[file.name] = file.name.endsWith(".wasm") ? await WebAssembly.compile(content) : content;
    }
    postMessage({ parts, isKept });
  } catch (error) {
    postMessage({ failure: error.message });
  }
};

// This rejects what is cut short or changed, since gzip ends in a checksum.
async function unpack(response) {
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function dropOthers(cache, files) {
  for (const request of await cache.keys()) {
    if (!files.some(({ address }) => address === request.url)) await cache.delete(request);
  }
}
