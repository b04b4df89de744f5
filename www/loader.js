// Starts the app. The bundler appends this to app.js, which defines `__wbg_init`.

// Taken before the app draws anything, so a copy saved for offline use cannot hold a table.
const pristinePage = `<!doctype html>\n${document.documentElement.outerHTML}`;

/**
 * A file that the bundler embedded.
 * @param {string} id
 * @param {string} type
 * @returns {Response}
 */
function embedded(id, type) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "content-type": type } });
}

/** @returns {Promise<void>} */
async function startApp() {
  const [appModule, workerModule, workerScript] = await Promise.all([
    WebAssembly.compileStreaming(embedded("app-wasm", "application/wasm")),
    WebAssembly.compileStreaming(embedded("worker-wasm", "application/wasm")),
    embedded("worker-script", "text/javascript").blob(),
  ]);
  const workerUrl = URL.createObjectURL(workerScript);
  globalThis.cohortdiff = {
    pristinePage: () => pristinePage,
    spawnWorker(name) {
      const worker = new Worker(workerUrl, { name });
      worker.postMessage(workerModule);
      return worker;
    },
  };
  await __wbg_init({ module_or_path: appModule });
}

startApp().catch((/** @type {unknown} */ error) => {
  const message = `cohortdiff could not start (${error}). Use a current version of Chrome, Edge, Firefox or Safari.`;
  document.getElementById("starting")?.replaceChildren(message);
});
