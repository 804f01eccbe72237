/** Fetches the code of the page that a tab starts on, without waiting for each layer above it to render. */
import { matchPath } from 'react-router-dom';
import { isEnabledIn, isInAudience, viewsOf, type View } from './core/views';
import { loadMainPage } from './routing/LazyMainPage';
import { selectLogin } from './session/login-slice';
import { pendingStep } from './session/selectors';
import type { Shell } from './shell';

function wantedView({ hosts }: Shell): View | undefined {
  return viewsOf(hosts.current().config).find(
    ({ path }) => path && matchPath(path, window.location.pathname),
  );
}

function openWantedView(shell: Shell): void {
  const host = shell.hosts.current();
  const { user, organization } = host.session.current() ?? {};
  const view = wantedView(shell);
  if (!view || !user || pendingStep(user) || !organization || organization.blocked_by) return;
  // If it fails, its outlet says why.
  if (isInAudience(view.audience, user) && isEnabledIn(organization, view))
    shell.remotes.open(view, host).catch(() => undefined);
}

export function prepareFirstScreen(shell: Shell): void {
  const isLoading = (): boolean => selectLogin(shell.store.getState()).isLoading;
  const view = wantedView(shell);
  if (view?.layout === 'login') return shell.remotes.start(view.remote);
  if (!isLoading()) return;
  void loadMainPage();
  // The remote waits for the session, which decides whose release it is.
  const unsubscribe = shell.store.subscribe(() => {
    if (isLoading()) return;
    unsubscribe();
    openWantedView(shell);
  });
}
