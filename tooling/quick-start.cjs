// Preloaded into the servers that tests start. V8 spends seconds of a second core optimising the
// embedded database's WebAssembly, which a server that lives for one test never earns back.
// eslint-disable-next-line @typescript-eslint/no-require-imports -- --require takes CommonJS
require('node:v8').setFlagsFromString('--liftoff-only');
