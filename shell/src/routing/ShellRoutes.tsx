import { FailedState } from '@redoubt/shared-ui';
import { Suspense, type ReactElement } from 'react';
import { useDispatch, useSelector } from 'react-redux';
import { Route, Routes } from 'react-router-dom';
import { selectIsBrandKnown } from '../appearance/brand';
import { LoadingSpinner } from '../core/LoadingSpinner';
import { viewsOf } from '../core/views';
import { useCurrentHost } from '../host/host-context';
import { LoginLayout } from '../layout/LoginLayout';
import { RemoteOutlet } from '../remotes/RemoteOutlet';
import { selectLogin } from '../session/login-slice';
import { retryRequested } from '../session/session-events';
import { Landing, LoginGuard, MainGuard, RedirectUser } from './guards';
import { dashboardPath } from './landing';
import { LazyMainPage } from './LazyMainPage';
import { PageNotFound } from './PageNotFound';

/** Every route, built from the remotes' descriptions without running any of their code. */
export function ShellRoutes(): ReactElement {
  const views = viewsOf(useCurrentHost().config);
  const { isLoading, failure } = useSelector(selectLogin);
  const dispatch = useDispatch();
  const brandIsKnown = useSelector(selectIsBrandKnown);
  if (isLoading || !brandIsKnown) return <LoadingSpinner />;
  if (failure) {
    return (
      <FailedState
        title="Your session could not be checked"
        cause={failure}
        onRetry={() => dispatch(retryRequested())}
      />
    );
  }

  const inLayout = (layout: string): typeof views => views.filter((view) => view.layout === layout);
  return (
    <Suspense fallback={<LoadingSpinner />}>
      <Routes>
        <Route element={<LoginLayout />}>
          {inLayout('login').map((view) => (
            <Route
              key={view.path}
              path={view.path}
              element={
                <LoginGuard view={view}>
                  <RemoteOutlet view={view} />
                </LoginGuard>
              }
            />
          ))}
          {/* Reached only when no remote offers sign-in; the main guard would redirect for ever. */}
          {['/login', '/terms'].map((path) => (
            <Route key={`missing${path}`} path={path} element={<PageNotFound />} />
          ))}
        </Route>
        <Route element={<MainGuard />}>
          <Route index element={<Landing />} />
          <Route
            path="/dashboard"
            element={
              <RedirectUser to={(user, organization) => dashboardPath(user, views, organization)} />
            }
          />
          {inLayout('main').map((view) => (
            <Route key={view.path} path={view.path} element={<LazyMainPage view={view} />} />
          ))}
          <Route path="*" element={<LazyMainPage />} />
        </Route>
      </Routes>
    </Suspense>
  );
}
