// Starts a worker. The bundler appends this to the generated script that defines `wasm_bindgen`.

self.onmessage = (/** @type {MessageEvent<WebAssembly.Module>} */ { data }) => {
  wasm_bindgen.initSync({ module: data });
  self.onmessage = (event) => wasm_bindgen.handle(event.data);
};

// The page hears of uncaught errors, but not of rejected promises.
self.onunhandledrejection = (event) => {
  throw event.reason;
};
