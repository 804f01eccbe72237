const MAX_WAIT_MS = 1000;

/** Resolves once the browser has nothing to draw or run, or after a second. Safari cannot tell, so there is no wait. */
export async function idle(): Promise<void> {
  if (typeof requestIdleCallback === 'undefined') return;
  await new Promise((resolve) => requestIdleCallback(resolve, { timeout: MAX_WAIT_MS }));
}
