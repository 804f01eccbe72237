import { useEffect, useState, type ComponentProps, type ReactElement } from 'react';
import { LoadingSpinner } from '../core/LoadingSpinner';
import type MainPage from './MainPage';

type Outcome = { Page: typeof MainPage } | { error: unknown };

let loaded: Outcome | undefined;

export function loadMainPage(): Promise<Outcome> {
  return import(/* webpackChunkName: "main-page" */ './MainPage').then(
    ({ default: Page }) => (loaded = { Page }),
    (error: unknown) => ({ error }),
  );
}

/** Not React's `lazy`: once a fallback has shown, React holds back what replaces it for 300 ms. */
export function LazyMainPage(props: ComponentProps<typeof MainPage>): ReactElement {
  const [outcome, setOutcome] = useState(loaded);
  useEffect(() => {
    if (!outcome) void loadMainPage().then(setOutcome);
  }, [outcome]);
  if (!outcome) return <LoadingSpinner />;
  if ('error' in outcome) throw outcome.error;
  return <outcome.Page {...props} />;
}
