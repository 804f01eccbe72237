import type { User } from '@redoubt/shared-contracts/auth';
import type { Session } from '@redoubt/shared-contracts/host';
import { useEffect, useState, type ReactElement, type ReactNode } from 'react';
import { Navigate, Outlet, useLocation, useSearchParams } from 'react-router-dom';
import { pendingStep, selectOrganization } from '../session/selectors';
import { useShellSelector } from '../shell-context';
import { belongsTo, landingPath, type View } from './access';
import { destination, isAnotherUsersPage, notePage, setDestination } from './destination';

/** Sends the user to a step that comes first, and remembers the page that they wanted. */
function Detour({ to }: { to: string }): ReactElement {
  const { pathname, search } = useLocation();
  const leftOnPurpose = useShellSelector((state) => state.login.leftOnPurpose);
  useEffect(() => {
    if (leftOnPurpose) setDestination(null);
    else if (pathname !== '/' && pathname !== '/terms') setDestination(pathname + search);
  }, [leftOnPurpose, pathname, search]);
  return <Navigate to={to} replace />;
}

/** Guards a view of the login layout. Signing in there, or accepting the terms, moves the user on. */
export function LoginGuard({ view, children }: { view: View; children: ReactNode }): ReactNode {
  const user = useShellSelector((state) => state.login.currentUser);
  const [url] = useSearchParams();
  const owesTerms = user?.latest_clickwrap_accepted === 0;
  const [owedTerms, setOwedTerms] = useState(owesTerms);
  if (owesTerms && !owedTerms) setOwedTerms(true);
  if (user && owedTerms && !owesTerms) return <Navigate to="/" replace />;
  // A mailed link is as likely to be opened in a browser that is signed in.
  const isMailedLink = view.audience === 'signed-out' && url.has('token') && url.has('uidb');
  if (isMailedLink || belongsTo(view.audience, user)) return children;
  return user ? <Navigate to="/" replace /> : <Detour to="/login" />;
}

/** The main layout needs a session and accepted terms, and for some users MFA. */
export function MainGuard(): ReactElement {
  const user = useShellSelector((state) => state.login.currentUser);
  const { pathname, search } = useLocation();
  const step = user ? pendingStep(user) : '/login';
  const userId = user?.entity_id;
  const isLeftOver = !!userId && isAnotherUsersPage(userId, pathname + search);
  useEffect(() => {
    // Enrolment may be only a step on the way, and the landing route is where the way resumes.
    const onTheWay =
      pathname === '/' || (pathname === '/mfa' && !destination()?.startsWith('/mfa'));
    if (step !== null || onTheWay) return;
    setDestination(null);
    if (userId && !isLeftOver) notePage(userId, pathname + search);
  }, [step, pathname, search, userId, isLeftOver]);
  if (step && step !== pathname) return <Detour to={step} />;
  return isLeftOver && !step ? <Navigate to="/organizations" replace /> : <Outlet />;
}

/** Redirects by who is signed in. Only for use under `MainGuard`. */
export function RedirectUser({
  to,
}: {
  to: (user: User, here: Session['organization']) => string;
}): ReactNode {
  const user = useShellSelector((state) => state.login.currentUser);
  const here = useShellSelector(selectOrganization);
  const { search } = useLocation();
  if (!user) return null;
  const target = to(user, here);
  return <Navigate to={target.includes('?') ? target : target + search} replace />;
}

export function Landing(): ReactElement {
  return <RedirectUser to={(user, here) => destination() ?? landingPath(user, here)} />;
}
