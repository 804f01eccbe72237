import type { Page } from '@playwright/test';

/** Firefox reports these as errors of the page, when a journey restarts the server or leaves a page. */
const LOST_SOCKET =
  /^(Firefox can’t establish a connection to the server at|The connection to) ws:/;

/** Collects what no journey should cause: uncaught errors, policy violations, calls to other hosts. */
export function watchPage(page: Page) {
  const problems: string[] = [];
  page.on('pageerror', ({ message }) => {
    if (!LOST_SOCKET.test(message)) problems.push(`Uncaught: ${message}`);
  });
  page.on('console', (message) => {
    if (/Content.Security.Policy/i.test(message.text())) problems.push(message.text());
  });
  page.on('request', (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (protocol.startsWith('http') && hostname !== '127.0.0.1')
      problems.push(`Called ${request.url()}`);
  });
  return problems;
}
