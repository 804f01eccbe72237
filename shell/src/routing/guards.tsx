import type { User } from '@redoubt/shared-contracts/auth';
import type { Session } from '@redoubt/shared-contracts/host';
import { useEffect, useState, type ReactElement, type ReactNode } from 'react';
import { useSelector } from 'react-redux';
import { Navigate, Outlet, useLocation, useSearchParams } from 'react-router-dom';
import { isInAudience, type View } from '../core/views';
import {
  destination,
  isAnotherUsersPage,
  rememberPage,
  rememberWantedPage,
  setDestination,
} from '../session/destination';
import { selectLogin } from '../session/login-slice';
import { pendingStep, selectOrganization, selectUser } from '../session/selectors';
import { landingPath } from './landing';

/** Sends the user to a step that comes first, and remembers the page that they wanted. */
function RedirectToStep({ to }: { to: string }): ReactElement {
  const { pathname, search } = useLocation();
  const loggedOutByUser = useSelector(selectLogin).loggedOutByUser;
  useEffect(() => {
    if (loggedOutByUser) setDestination(null);
    else rememberWantedPage(pathname, search);
  }, [loggedOutByUser, pathname, search]);
  return <Navigate to={to} replace />;
}

/** Guards a view of the login layout. Signing in there, or accepting the terms, redirects the user. */
export function LoginGuard({ view, children }: { view: View; children: ReactNode }): ReactNode {
  const user = useSelector(selectUser);
  const [url] = useSearchParams();
  const needsTerms = user?.latest_clickwrap_accepted === 0;
  const [neededTerms, setNeededTerms] = useState(needsTerms);
  if (needsTerms && !neededTerms) setNeededTerms(true);
  if (user && neededTerms && !needsTerms) return <Navigate to="/" replace />;
  // A mailed link is as likely to be opened in a browser that is signed in.
  const isMailedLink = view.audience === 'signed-out' && url.has('token') && url.has('uidb');
  if (isMailedLink || isInAudience(view.audience, user)) return children;
  return user ? <Navigate to="/" replace /> : <RedirectToStep to="/login" />;
}

/** The main layout needs a session and accepted terms, and for some users MFA. */
export function MainGuard(): ReactElement {
  const user = useSelector(selectUser);
  const { pathname, search } = useLocation();
  const step = user ? pendingStep(user) : '/login';
  const userId = user?.entity_id;
  const isPreviousUsersPage = !!userId && isAnotherUsersPage(userId, pathname + search);
  useEffect(() => {
    // Keep the destination during MFA enrolment, and on the landing route, which redirects to it.
    const isIntermediate =
      pathname === '/' || (pathname === '/mfa' && !destination()?.startsWith('/mfa'));
    if (step !== null || isIntermediate) return;
    setDestination(null);
    if (userId && !isPreviousUsersPage) rememberPage(userId, pathname + search);
  }, [step, pathname, search, userId, isPreviousUsersPage]);
  if (step && step !== pathname) return <RedirectToStep to={step} />;
  return isPreviousUsersPage && !step ? <Navigate to="/organizations" replace /> : <Outlet />;
}

/** Redirects by who is signed in. Only for use under `MainGuard`. */
export function RedirectUser({
  to,
}: {
  to: (user: User, organization: Session['organization']) => string;
}): ReactNode {
  const user = useSelector(selectUser);
  const organization = useSelector(selectOrganization);
  const { search } = useLocation();
  if (!user) return null;
  const target = to(user, organization);
  return <Navigate to={target.includes('?') ? target : target + search} replace />;
}

export function Landing(): ReactElement {
  return (
    <RedirectUser to={(user, organization) => destination() ?? landingPath(user, organization)} />
  );
}
