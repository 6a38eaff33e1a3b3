// The page's end of the worker: starts it when first needed, queues its requests, and stops it.
window.irlabPython = (() => {
  const { src } = document.currentScript;
  const address = (path) => path && new URL(path, src).href;
  const { tell, tellUnanswered, moveTo, button, progress } = irlabStatus;
  const { cdn, library, numpy } = irlabDownloads;
  const STAGES = ["Fetching Python…", "Starting Python…", "Loading irlab…"];
  const SLOW = 400; // ms after which a run shows, and can be stopped
  const STALE = 3000; // ms that a newer request waits for an older one, before a fresh start

  let pyodide = address(irlabDownloads.pyodide);
  let worker, ready, running, slowTimer, staleTimer, watchdog;
  let isQuiet; // this worker was started unasked, and the status is about the one before it
  const waiting = new Map(); // each caller's latest request, by its status element
  const warm = new Set(); // the kinds of request whose code this worker has loaded
  const kindOf = (request) => (request.verdict ? "verdict" : request.command);

  function tellStage(stage) {
    if (isQuiet) return;
    tell("loading", `${STAGES[stage]} You can type meanwhile.`, progress("Loading", stage + 1, 4));
  }

  function start({ quietly = false } = {}) {
    if (worker) return;
    if (location.protocol === "file:") {
      const how = "Run “make serve”, or “python -m http.server -b 127.0.0.1” in _build/html";
      const why = "A browser will not start Python in a page opened from a file.";
      return tell("file", `${why} ${how}, and open the address that it prints.`);
    }
    if (!pyodide) return offerCdn();
    isQuiet = quietly;
    tellStage(0);
    worker = new Worker(address("worker.js"), { type: "module" });
    worker.onmessage = ({ data: [kind, ...details] }) => MESSAGES[kind](...details);
    worker.onerror = () => MESSAGES.failure("its worker did not start, or crashed");
    const wheel = numpy && { ...numpy, address: address(numpy.address) };
    worker.postMessage(["start", { pyodide, library: address(library), numpy: wheel }]);
  }

  function offerCdn() {
    const load = button(`Load it from ${new URL(cdn).host}`, () => {
      pyodide = cdn;
      start();
    });
    tell("offer", "This copy of the book was built without Pyodide, the Python it runs on.", load);
  }

  function end() {
    worker?.terminate();
    finish(null);
    worker = ready = undefined;
    warm.clear();
  }

  function finish(reply) {
    for (const timer of [slowTimer, staleTimer, watchdog]) clearTimeout(timer);
    running?.resolve(reply);
    running = staleTimer = undefined;
  }

  // The request that ended a worker is not sent to the next one, so this cannot go round.
  function replaceWorker() {
    if (waiting.size) moveTo(waiting.keys().next().value);
    start({ quietly: !waiting.size });
  }

  // What the worker can say.
  const MESSAGES = {
    stage: tellStage,
    ready() {
      ready = true;
      if (!isQuiet) tell("ready");
      // The worker takes its messages in order, so no request is answered as if LLVM were missing.
      if (irlabLLVM.parts) worker.postMessage(["attach", irlabLLVM.parts]);
      next();
      irlabLLVM.loadIfAccepted();
    },
    attached() {
      warm.clear();
      irlabLLVM.attached();
    },
    notAttached: irlabLLVM.fail,
    loadingNumPy() {
      warm.delete(kindOf(running.request));
      for (const timer of [slowTimer, staleTimer]) clearTimeout(timer);
      tell("running", "Loading NumPy…", button("Stop", stop));
    },
    announce(seconds, message) {
      clearTimeout(watchdog);
      if (!seconds) return;
      // A timer fires at once if its delay does not fit in 31 bits.
      watchdog = setTimeout(() => abandon("stopped", message), Math.min(seconds * 1000, 2 ** 31 - 1));
    },
    reply(reply) {
      warm.add(kindOf(running.request));
      finish(reply);
      tell("ready");
      if (!reply.restart) return next();
      end();
      replaceWorker();
    },
    // The worker is still sound.
    unanswered(why) {
      finish(null);
      tellUnanswered("broken", why);
      next();
    },
    failure(why) {
      if (running) return abandon("broken", `irlab could not finish this in the browser: ${why}`);
      end();
      tell("failed", `Python could not be loaded: ${why}.`, button("Try again", start));
    },
  };

  function abandon(state, why) {
    end();
    tellUnanswered(state, why);
    replaceWorker();
  }

  function stop() {
    waiting.get(running.element)?.resolve(null);
    waiting.delete(running.element);
    abandon("stopped", "Stopped.");
  }

  // After a failed start or an offer, only the reader's click tries again.
  const isHeld = () => ["offer", "failed"].includes(irlabStatus.element.dataset.state);

  function wake() {
    if (isHeld()) return;
    if (worker && !ready && isQuiet) {
      isQuiet = false;
      tellStage(1);
    }
    start();
  }

  function next() {
    if (!waiting.size) return;
    if (!ready) return wake();
    if (running) {
      // The first of a kind is slow on a slow machine, and a fresh start would be no quicker.
      const isOvertaken = waiting.has(running.element) && warm.has(kindOf(running.request));
      if (isOvertaken) staleTimer ??= setTimeout(restart, STALE);
      return;
    }
    [running] = waiting.values();
    waiting.delete(running.element);
    moveTo(running.element);
    worker.postMessage(["respond", JSON.stringify(running.request)]);
    slowTimer = setTimeout(() => tell("running", "Running…", button("Stop", stop)), SLOW);
  }

  function restart() {
    end();
    start();
  }

  irlabLLVM.oncompiled = () => {
    if (ready) return worker.postMessage(["attach", irlabLLVM.parts]);
    if (!irlabStatus.element) moveTo(document.querySelector(".il-status"));
    if (!isHeld()) start();
  };

  return {
    get hasLLVM() {
      return irlabLLVM.isLoaded;
    },
    load(element) {
      if (running) return;
      moveTo(element);
      wake();
    },
    // Gives Python's reply, or null if the request was stopped or the caller's next overtook it.
    ask(request, element) {
      if (!running) moveTo(element);
      waiting.get(element)?.resolve(null);
      return new Promise((resolve) => {
        waiting.set(element, { request, resolve, element });
        next();
      });
    },
  };
})();
