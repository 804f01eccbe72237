// Preloaded into a server, it makes the hourly housekeeping come after 20 seconds.
const usual = setInterval;

/** @type {(work: () => void, ms: number) => NodeJS.Timeout} */
const sooner = (work, ms, ...rest) => usual(work, ms === 3_600_000 ? 20_000 : ms, ...rest);

// To TypeScript, a plain assignment would declare the global anew for the whole project.
Object.assign(globalThis, { setInterval: sooner });
