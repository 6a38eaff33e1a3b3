// The page's end of the worker: starts it when first needed, tells how it is doing, and stops it.
window.irlabPython = (() => {
  const { src, dataset } = document.currentScript;
  const address = (path) => new URL(path, src).href;
  const STAGES = ["Fetching Python…", "Starting Python…", "Loading irlab…"];
  const SLOW = 400; // ms after which a run shows, and can be stopped
  const STALE = 3000; // ms that a newer request waits for an older one, before a fresh start

  let pyodide = address(dataset.pyodide);
  let worker, ready, running, slowTimer, staleTimer;
  const waiting = new Map(); // each caller's latest request, by its status element
  const warm = new Set(); // the kinds of request whose code this worker has loaded
  let status; // the element in which the latest caller wants to be told

  function tell(state, text = "", ...controls) {
    status.dataset.state = state;
    status.firstChild.textContent = text;
    status.lastChild.replaceChildren(...controls);
  }

  function button(label, onclick) {
    const element = Object.assign(document.createElement("button"), { type: "button" });
    element.textContent = label;
    element.onclick = () => {
      status.closest("form").querySelector("textarea").focus(); // the button is about to go
      onclick();
    };
    return element;
  }

  function tellStage(stage) {
    const bar = Object.assign(document.createElement("progress"), { max: 4, value: stage + 1 });
    bar.setAttribute("aria-label", "Loading");
    tell("loading", `${STAGES[stage]} You can type meanwhile.`, bar);
  }

  function end() {
    worker?.terminate();
    finish(null);
    worker = ready = undefined;
    warm.clear();
  }

  function finish(reply) {
    clearTimeout(slowTimer);
    clearTimeout(staleTimer);
    running?.resolve(reply);
    running = staleTimer = undefined;
  }

  function start() {
    if (worker) return;
    if (location.protocol === "file:") {
      const how = "Run “make serve”, or “python -m http.server -b 127.0.0.1” in _build/html";
      const why = "A browser will not start Python in a page opened from a file.";
      return tell("file", `${why} ${how}, and open the address that it prints.`);
    }
    tellStage(0);
    worker = new Worker(address("worker.js"), { type: "module" });
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = () => receive({ failure: "its worker did not start" });
    worker.postMessage({ pyodide, library: address(dataset.library) });
  }

  function receive(message) {
    if (message.stage) return tellStage(message.stage);
    if (message.missing && pyodide !== dataset.cdn) return offerCdn();
    if (message.missing || (message.failure && !ready)) {
      end();
      const why = message.failure ?? `${new URL(pyodide).host} cannot be reached`;
      return tell("failed", `Python could not be loaded: ${why}.`, button("Try again", start));
    }
    if (running) reportTo(running.element);
    if (message.failure) {
      if (message.usable) finish(null);
      else end();
      tell("broken", `irlab could not finish this in the browser: ${message.failure}`);
    } else {
      ready = true;
      if (running) warm.add(running.request.command);
      finish(message.reply);
      tell("ready");
    }
    if (waiting.size) next();
  }

  function offerCdn() {
    end();
    const load = button(`Load it from ${new URL(dataset.cdn).host}`, () => {
      pyodide = dataset.cdn;
      start();
    });
    tell("offer", "This copy of the book was built without Pyodide, the Python it runs on.", load);
  }

  // After a failed start or an offer, only the reader's click tries again.
  const isHeld = () => ["offer", "failed"].includes(status.dataset.state);

  function next() {
    if (!ready) return isHeld() || start();
    if (running) {
      // The first of a kind is slow on a slow machine, and a fresh start would be no quicker.
      const isOvertaken = waiting.has(running.element) && warm.has(running.request.command);
      if (isOvertaken) staleTimer ??= setTimeout(restart, STALE);
      return;
    }
    [running] = waiting.values();
    waiting.delete(running.element);
    reportTo(running.element);
    worker.postMessage(JSON.stringify(running.request));
    slowTimer = setTimeout(() => tell("running", "Running…", button("Stop", stop)), SLOW);
  }

  function restart() {
    end();
    start();
  }

  function stop() {
    waiting.get(status)?.resolve(null);
    waiting.delete(status);
    end();
    tell("stopped", "Stopped.");
    if (!waiting.size) return;
    reportTo(waiting.keys().next().value);
    start();
  }

  function reportTo(element) {
    if (element === status) return;
    if (!element.firstChild) {
      element.innerHTML = '<span role="status"></span><span class="il-actions"></span>';
    }
    const former = status;
    status = element;
    // These two are about the former caller's request. The other states are Python's own.
    if (!former || ["broken", "stopped"].includes(former.dataset.state)) return;
    tell(former.dataset.state, former.firstChild.textContent, ...former.lastChild.children);
    former.firstChild.textContent = "";
    delete former.dataset.state;
  }

  return {
    load(element) {
      if (running) return;
      reportTo(element);
      if (!isHeld()) start();
    },
    // Gives Python's reply, or null if the request was stopped or the caller's next overtook it.
    ask(request, element) {
      if (!running) reportTo(element);
      waiting.get(element)?.resolve(null);
      return new Promise((resolve) => {
        waiting.set(element, { request, resolve, element });
        next();
      });
    },
  };
})();
