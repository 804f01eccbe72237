import { LockClosedRegular } from '@fluentui/react-icons/svg/lock-closed';
import { ToggleLeftRegular } from '@fluentui/react-icons/svg/toggle-left';
import type { Audience } from '@redoubt/shared-contracts/remote';
import { EmptyState } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { useSelector } from 'react-redux';
import { PageTitle } from '../appearance/PageTitle';
import { isEnabledIn, isInAudience, type View } from '../core/views';
import { RequireAccess } from '../organization/RequireAccess';
import { RemoteOutlet } from '../remotes/RemoteOutlet';
import { selectOrganization, selectUser } from '../session/selectors';
import { homeLink } from './PageNotFound';

const AUDIENCES: Record<Audience, string> = {
  anyone: 'anyone',
  'signed-out': 'those who are not signed in',
  member: 'those who are signed in',
  provider: 'the staff of providers',
  employee: 'employees',
  'platform-admin': 'platform admins',
};

/** A view of the main layout, or the reason why the user cannot open it. */
export function MainView({ view }: { view: View }): ReactElement {
  const allowed = isInAudience(view.audience, useSelector(selectUser));
  const organization = useSelector(selectOrganization);
  if (allowed && !isEnabledIn(organization, view)) {
    return (
      <EmptyState
        icon={<ToggleLeftRegular />}
        title={`${organization?.name} is not watched for ${view.variant === 'wiper' ? 'wipers' : view.variant}`}
        actions={homeLink}
      >
        <PageTitle title={view.title} />
        An admin {organization?.is_managed && 'of its provider '}can turn that on under
        Organizations.
      </EmptyState>
    );
  }
  if (allowed && view.personal) return <RemoteOutlet view={view} />;
  if (allowed)
    return (
      <RequireAccess>
        <RemoteOutlet view={view} />
      </RequireAccess>
    );
  return (
    <EmptyState
      icon={<LockClosedRegular />}
      title={`You have no access to ${view.title}`}
      actions={homeLink}
    >
      <PageTitle title={view.title} />
      It is for {AUDIENCES[view.audience]}.
    </EmptyState>
  );
}
