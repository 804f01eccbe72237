import { useEffect } from 'react';
import { selectSession } from '../session/selectors';
import { useShell, useShellSelector } from '../shell-context';

/** Names the browser tab. It includes the organization, since each tab may be in another. */
export function PageTitle({ title }: { title: string }): null {
  const product = useShell().config.product_name;
  const organization = useShellSelector((state) => selectSession(state)?.organization?.name);
  useEffect(() => {
    document.title = [title, organization, product].filter(Boolean).join(' · ');
  }, [title, organization, product]);
  return null;
}
