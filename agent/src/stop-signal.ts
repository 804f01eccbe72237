/** Repeated signals are absorbed: npx passes on a Ctrl+C that the terminal has already sent. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => stop.abort());
  // Node undoes what nohup sets up, but not its redirection of the output.
  process.on('SIGHUP', () => process.stdout.isTTY && stop.abort());
  return stop.signal;
}
