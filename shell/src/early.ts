/** The page's first script. It shows the sign-in form to whoever needs it, and then starts the main script. */
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import { showSignInPage, type PageAhead } from './ahead/sign-in-page';
import { fetchConfig } from './core/fetch-config';
import { hasValidSession } from './session/session-storage';

declare global {
  interface Window {
    /** What this script leaves for the main one. */
    early?: { config: ConsoleConfig; page?: PageAhead };
  }
}

/** A tab in the background draws no frames. */
const MAX_PAINT_WAIT_MS = 200;

function painted(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, MAX_PAINT_WAIT_MS);
  });
}

async function showAhead(): Promise<void> {
  if (hasValidSession()) return;
  const config = await fetchConfig();
  window.early = { config };
  window.early.page = await showSignInPage(document.getElementById('root') as HTMLElement, config);
  if (window.early.page) await painted();
}

function startMainScript(): void {
  const script = document.createElement('script');
  script.src = document.querySelector<HTMLLinkElement>('link[as="script"]')?.href ?? '';
  script.onerror = () => window.early?.page?.showFailure();
  document.head.append(script);
}

void showAhead()
  .catch((error: unknown) => console.warn('The sign-in form could not be shown ahead.', error))
  .then(startMainScript);
