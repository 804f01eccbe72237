// Preloaded into a server, it makes the hourly housekeeping come after 20 seconds.
const { setInterval: usual } = globalThis;
globalThis.setInterval = (work, ms, ...rest) =>
  usual(work, ms === 3_600_000 ? 20_000 : ms, ...rest);
