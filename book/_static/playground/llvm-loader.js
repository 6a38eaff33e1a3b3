// Offers LLVM in every `.il-llvm` element, and holds it once it is loaded. A fresh worker is handed
// the compiled modules, so it neither fetches nor compiles them again.
window.irlabLLVM = (() => {
  const { src } = document.currentScript;
  const address = (path) => new URL(path, src).href;
  const { button, progress } = irlabStatus;
  const { llvm } = irlabDownloads;
  const files = llvm?.files.map((file) => ({ ...file, address: address(file.address) }));
  const size = files?.reduce((sum, file) => sum + file.size, 0);
  const megabytes = (bytes) => Math.round(bytes / 1e6);
  const cacheName = `irlab-llvm ${address(".")}`; // another book may share the origin
  const boxes = document.getElementsByClassName("il-llvm");

  let state, why, downloader, parts, isKept;
  let received = 0;
  let attempt = 0;

  // The words of each state, and then its controls.
  const VIEWS = {
    missing: () => [
      "This copy of the book was built without LLVM. Build it again with npm and a network to have it.",
    ],
    file: () => ["LLVM cannot be loaded in a page opened from a file."],
    offer: () => ["", button(`Load LLVM (${megabytes(size)} MB)`, load)],
    accepted: () => ["LLVM will load once Python has started.", button("Forget LLVM", forget)],
    downloading: () => ["Downloading LLVM…", progress("LLVM", 0, size), amount(), button("Cancel", forget)],
    starting: () => ["Starting LLVM…", button("Cancel", forget)],
    loaded: () =>
      isKept
        ? ["LLVM is loaded.", button("Forget LLVM", forget)]
        : ["LLVM is loaded until you leave this page. This browser keeps no copy."],
    failed: () => [`LLVM could not be loaded: ${why}.`, button("Try again", load), button("Do without", forget)],
  };

  function amount() {
    const element = document.createElement("span");
    element.dataset.amount = "";
    return element;
  }

  function draw() {
    for (const box of boxes) {
      const view = `${state} ${isKept}`;
      if (box.drawn !== view) {
        if (!box.drawn) box.innerHTML = '<span role="status"></span><span class="il-actions"></span>';
        const [text, ...controls] = VIEWS[state]();
        box.drawn = view;
        box.dataset.llvm = state;
        box.firstChild.textContent = text;
        box.lastChild.replaceChildren(...controls);
      }
      if (state !== "downloading") continue;
      box.querySelector("progress").value = received;
      box.querySelector("[data-amount]").textContent = `${megabytes(received)} of ${megabytes(size)} MB`;
    }
  }

  function enter(next) {
    state = next;
    draw();
  }

  function load() {
    // A browser that has a copy downloads nothing.
    enter("starting");
    downloader = new Worker(address("llvm-download.js"));
    downloader.onerror = () => fail("its worker did not start");
    downloader.onmessageerror = () => fail("this browser could not take over the compiled code");
    downloader.onmessage = ({ data }) => {
      if (data.failure) return fail(data.failure);
      if (!data.parts) {
        received = data.received;
        return enter(received < size ? "downloading" : "starting");
      }
      downloader.terminate();
      isKept = data.isKept;
      // A worker remembers an import that failed, by its address.
      parts = { ...data.parts, bundle: address(llvm.bundle) + (attempt++ ? `?attempt=${attempt}` : "") };
      enter("starting");
      loader.oncompiled();
    };
    downloader.postMessage({ files, cacheName });
  }

  function fail(reason) {
    downloader.terminate();
    parts = undefined;
    why = reason;
    enter("failed");
  }

  function forget() {
    downloader?.terminate();
    irlabStore.write("llvm", null);
    window.caches?.delete(cacheName).catch(() => {}); // storage that is refused holds nothing
    isKept = false;
    enter(state === "loaded" ? "loaded" : "offer");
  }

  const loader = {
    oncompiled: undefined,
    fail,
    get parts() {
      return parts;
    },
    get isLoaded() {
      return state === "loaded";
    },
    loadIfAccepted() {
      if (state === "accepted") load();
    },
    // A fresh worker is no news. Were it told, a page would ask again what crashed the last one.
    attached() {
      if (state === "loaded") return;
      // Not before now, so that a device on which loading kills the tab does not try at every visit.
      isKept = irlabStore.write("llvm", isKept ? { accepted: true } : null) && isKept;
      enter("loaded");
      window.dispatchEvent(new Event("irlab-llvm"));
    },
  };

  if (!llvm) enter("missing");
  else if (location.protocol === "file:") enter("file");
  else enter(irlabStore.read("llvm").accepted === true ? "accepted" : "offer");
  new MutationObserver(() => [...boxes].every((box) => box.drawn) || draw()).observe(document.body, {
    childList: true,
    subtree: true,
  });
  return loader;
})();
