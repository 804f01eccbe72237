import { flushSync } from 'react-dom';
import { selectIsBrandKnown } from '../appearance/brand';
import { SIGN_IN_PATH, viewsOf } from '../core/views';
import { rememberWantedPage } from '../session/destination';
import { selectUser } from '../session/selectors';
import type { Shell } from '../shell';
import type { PageAhead } from './sign-in-page';

function brandIsKnown({ store }: Shell): Promise<void> {
  return new Promise((resolve) => {
    function check(): void {
      if (!selectIsBrandKnown(store.getState())) return;
      unsubscribe();
      resolve();
    }
    const unsubscribe = store.subscribe(check);
    check();
  });
}

/** Leaves the page that was rendered ahead in place until the first render can give the live form. */
export async function takeOver(page: PageAhead, shell: Shell, render: () => void): Promise<void> {
  const view = viewsOf(shell.config).find(({ path }) => path === SIGN_IN_PATH);
  // If the remote fails, its outlet says why.
  await Promise.allSettled([
    view && shell.remotes.open(view, shell.hosts.current()),
    brandIsKnown(shell),
  ]);
  const { pathname, search } = window.location;
  // The guards would do the same, but only after a render without the form.
  if (pathname !== SIGN_IN_PATH && !selectUser(shell.store.getState())) {
    rememberWantedPage(pathname, search);
    window.history.replaceState(null, '', SIGN_IN_PATH);
  }
  page.handOver(() => flushSync(render));
}
