/** Shows the sign-in page as the builds rendered it, until the live one takes its place. */
import type { Brand } from '@redoubt/shared-contracts/branding';
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import type { RenderedAhead } from '@redoubt/shared-contracts/rendered-ahead';
import { brandRamp, resolveBrand } from '@redoubt/shared-ui';
import { brandOrganization } from '../appearance/brand-storage';
import { DARK_SYSTEM, readPreferences } from '../appearance/stored-preferences';
import { styleNonce } from '../appearance/style-nonce';
import { SIGN_IN_PATH, viewsOf, type View } from '../core/views';
import { recordInput, repeatInput } from './early-input';
import { instantiate } from './instantiate';

/** The main script waits meanwhile. */
const TIMEOUT_MS = 3000;

export interface PageAhead {
  /** `render` puts the live page in its place, at once, so that no key falls between the two. */
  handOver: (render: () => void) => void;
  showFailure: () => void;
}

async function fetchJson<Answer>(url: string | URL): Promise<Answer> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
  return (await response.json()) as Answer;
}

/** The sign-in view, if that is where this address leads someone who is signed out. */
function signInView(config: ConsoleConfig): View | undefined {
  const { pathname, search } = window.location;
  const steps = viewsOf(config).filter(({ layout }) => layout === 'login');
  const isStep = steps.some(
    ({ path }) => path && pathname.toLowerCase().startsWith(path.replace(/\/[:*].*/, '')),
  );
  // The view may read any other parameter, which its build could not.
  const isPlain = [...new URLSearchParams(search).keys()].every((name) => name === 'brand');
  const leadsThere = pathname === SIGN_IN_PATH ? isPlain : !isStep;
  return leadsThere ? steps.find(({ path }) => path === SIGN_IN_PATH) : undefined;
}

/** Rejects if it cannot be known, since ours must not show in the place of a customer's. */
async function findBrand({ brand, api_base_url }: ConsoleConfig): Promise<Brand | null> {
  const organization = brandOrganization();
  if (brand || !organization) return brand;
  const url = `${api_base_url}/brand?organization_id=${encodeURIComponent(organization)}`;
  return (await fetchJson<{ data: Brand | null }>(url)).data;
}

function applyTheme({ dataset, style }: HTMLElement, accent: string): void {
  const { theme } = readPreferences();
  const dark = theme === 'system' ? matchMedia(DARK_SYSTEM).matches : theme === 'dark';
  dataset.ahead = dark ? 'dark' : 'light';
  for (const [step, colour] of Object.entries(brandRamp(accent)))
    style.setProperty(`--brand-${step}`, colour);
}

/** If the remote has failed to load, its form comes only after Retry. */
function whenFormShows(root: HTMLElement, act: () => void): void {
  function check(): void {
    const hasLeft = window.location.pathname !== SIGN_IN_PATH;
    if (!hasLeft && !root.querySelector('form')) return;
    observer.disconnect();
    if (!hasLeft) act();
  }
  const observer = new MutationObserver(check);
  observer.observe(root, { childList: true, subtree: true });
  check();
}

export async function showSignInPage(
  root: HTMLElement,
  config: ConsoleConfig,
): Promise<PageAhead | undefined> {
  const view = signInView(config);
  if (!view?.remote.sign_in_page) return undefined;
  const entry = new URL(view.remote.entry, window.location.origin);
  const [frames, forms, brand] = await Promise.all([
    fetchJson<RenderedAhead>(SIGN_IN_FRAME),
    fetchJson<RenderedAhead>(new URL(view.remote.sign_in_page, entry)),
    findBrand(config),
  ]);
  const look = resolveBrand(brand, config.product_name);
  const support = brand?.support_url;
  const form = instantiate(forms, config);
  const facts = { ...look, support, hasLogo: !!look.logo, hasSupport: !!support };
  const frame = instantiate(frames, facts);
  if (!form || !frame) return undefined;

  const page = document.createElement('div');
  const style = document.createElement('style');
  style.nonce = styleNonce();
  style.textContent = frames.css + forms.css;
  frame.querySelector('[data-card]')?.append(form);
  page.append(style, frame);
  applyTheme(page, look.accent);
  const inputSoFar = recordInput(page);
  root.append(page);
  page.querySelector<HTMLElement>('[autofocus]')?.focus();
  document.title = `${view.title} · ${look.name}`;
  document.querySelector('link[rel="icon"]')?.setAttribute('href', look.icon);

  return {
    handOver(render) {
      const input = inputSoFar();
      page.remove();
      render();
      whenFormShows(root, () => repeatInput(root, input));
    },
    showFailure: () => page.querySelector('[data-failure]')?.removeAttribute('hidden'),
  };
}
