/** Whether a remote fits a shell. The server asks at publishing, and the shell again at loading. */
import { satisfies } from 'compare-versions';
import type { RemoteDescription, ShellDescription, ViewDescription } from './remote';

/** Addresses that the server answers itself. */
export const NEVER_A_SCREEN =
  /^\/((api|docs|healthz|readyz|metrics)(\/|$)|(assets|remotes)\/|downloads\/.|service-worker\.js$|favicon\.ico$)/;

/** A fixed first part, then fixed parts and `:parameters`, of which the last may be optional. */
const SCREEN_PATH = /^\/[\w-]+(\/:?[\w-]+)*(\/:[\w-]+\?)?$/;
const SHELL_PATH = '/dashboard';

/** The paths and dialogs that the shell itself navigates to. */
const REQUIRED_VIEWS: Record<string, string[] | undefined> = {
  'mf-auth': ['/login', '/terms', '/mfa', '/account', 'update-password'],
  'mf-orgs': ['/organizations'],
  'mf-alerts': ['/alerts'],
  'mf-agents': ['/agents'],
  'mf-wiper': ['/wiper/alerts'],
};

/**
 * Routes that moved between two of our remotes. Published releases of the first still declare them
 * and must keep fitting, so both may have the route. Either one's view shows the same screen.
 */
const MOVED_ROUTES: Record<string, [from: string, to: string] | undefined> = {
  '/alerts/notifications': ['mf-alerts', 'mf-orgs'],
  '/wiper/alerts/notifications': ['mf-wiper', 'mf-orgs'],
};

function mayShare({ path = '' }: ViewDescription, remotes: string[]): boolean {
  return remotes.every((name) => MOVED_ROUTES[path]?.includes(name));
}

/** As the router tells paths apart. One with an optional parameter has two shapes. */
function shapesOf(path = ''): string[] {
  const shape = path.toLowerCase().replace(/:[^/]+/g, ':');
  return path.endsWith('?') ? [shape, shape.slice(0, -'/:'.length)] : [shape];
}

function versionProblem(what: string, range: string, version?: string): string | undefined {
  if (!version) return `It needs ${what}, which this console does not supply.`;
  try {
    if (satisfies(version, range)) return undefined;
  } catch {
    return `Its range for ${what}, "${range}", is not one such as ^1.2.0.`;
  }
  return `It needs ${what} ${range}, and this console has ${version}.`;
}

function viewProblem(view: ViewDescription, taken: Map<string, string>): string | undefined {
  const { id, path, layout } = view;
  if (path === undefined) return layout === 'dialog' ? undefined : `Its view ${id} has no path.`;
  if (!SCREEN_PATH.test(path)) return `Its route ${path} is not a path such as /reports/:id.`;
  const shapes = shapesOf(path);
  if (shapes.some((shape) => shape === SHELL_PATH || NEVER_A_SCREEN.test(shape)))
    return `Its route ${path} is reserved.`;
  const owner = shapes.map((shape) => taken.get(shape)).find(Boolean);
  return owner && `Its route ${path} already belongs to ${owner}.`;
}

function routesProblem(remote: RemoteDescription, others: RemoteDescription[]): string | undefined {
  const taken = new Map<string, string>();
  const claim = ({ path }: ViewDescription, owner: string): void =>
    shapesOf(path).forEach((shape) => taken.set(shape, owner));
  for (const { name, views } of others)
    for (const view of views) if (!mayShare(view, [name, remote.name])) claim(view, name);

  for (const view of remote.views) {
    if (remote.views.find(({ id }) => id === view.id) !== view)
      return `Two of its views are called ${view.id}.`;
    const reason = viewProblem(view, taken);
    if (reason) return reason;
    claim(view, `its view ${view.id}`);
  }
  const missing = REQUIRED_VIEWS[remote.name]?.find(
    (wanted) => !remote.views.some(({ id, path }) => (path ?? id) === wanted),
  );
  return missing && `It lacks ${missing}, on which the console relies.`;
}

function slotsProblem({ views, slots = [] }: RemoteDescription): string | undefined {
  const ids = [...views, ...slots].map(({ id }) => id);
  const repeated = slots.find(({ id }) => ids.indexOf(id) !== ids.lastIndexOf(id));
  return repeated && `Two of its views and slots are called ${repeated.id}.`;
}

/** A sentence for each part that this shell leaves out. The rest of the remote still works. */
export function findWarnings(
  { slots = [] }: Pick<RemoteDescription, 'slots'>,
  { slots: known = [] }: ShellDescription,
): string[] {
  return slots
    .filter(({ slot }) => !known.includes(slot))
    .map(
      ({ id, slot }) =>
        `Its part ${id} is left out, because this console has no slot ${slot}. The slots are ${known.join(', ')}.`,
    );
}

/** The reason, as a sentence, or nothing if it fits beside the `others`. */
export function findIncompatibility(
  remote: RemoteDescription,
  shell: ShellDescription,
  others: RemoteDescription[],
): string | undefined {
  const supplied = new Map(Object.entries(shell.shared));
  return [
    versionProblem('contract', remote.contract, shell.contract),
    ...Object.entries(remote.shared).map(([name, range]) =>
      versionProblem(name, range, supplied.get(name)),
    ),
    routesProblem(
      remote,
      others.filter(({ name }) => name !== remote.name),
    ),
    slotsProblem(remote),
  ].find(Boolean);
}

/** @deprecated Use `findIncompatibility`. */
export const misfitOf: typeof findIncompatibility = findIncompatibility;
