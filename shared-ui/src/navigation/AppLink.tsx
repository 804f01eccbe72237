import { Button, Link } from '@fluentui/react-components';
import type { ReactElement, ReactNode } from 'react';
import { useLinkClickHandler, useSearchParams } from 'react-router-dom';

/** Adds `org` to a path of ours, unless it names an organization already. */
export function withOrganization(to: string, organization: string | null | undefined): string {
  // The origin is dropped again, and a build that renders ahead has none.
  const url = new URL(to, 'http://localhost');
  if (organization && !url.searchParams.has('org')) url.searchParams.set('org', organization);
  return url.pathname + url.search + url.hash;
}

interface AppLinkProps {
  to: string;
  /** Looks like a button of this kind. */
  button?: 'primary' | 'secondary';
  icon?: ReactElement;
  /** Is part of running text, where colour alone would not mark it. */
  inline?: boolean;
  children: ReactNode;
}

/** A link within the console. It carries the tab's organization, also into a new tab. */
export function AppLink({ to, button, icon, inline, children }: AppLinkProps): ReactElement {
  const [parameters] = useSearchParams();
  const href = withOrganization(to, parameters.get('org'));
  const follow = useLinkClickHandler(href);
  return button ? (
    <Button as="a" appearance={button} icon={icon} href={href} onClick={follow}>
      {children}
    </Button>
  ) : (
    <Link as="a" inline={inline} href={href} onClick={follow}>
      {children}
    </Link>
  );
}
