import type { Host } from '@redoubt/shared-contracts/host';
import type { OrganizationLogo } from '@redoubt/shared-contracts/organizations';
import { useEffect, useState } from 'react';

const PNG_DATA_URL = /^data:image\/png;base64,[A-Za-z0-9+/]+=*$/;

/** Null means the default logo. */
export async function fetchLogo(host: Host): Promise<string | null> {
  const organization = host.session.current()?.organization;
  if (!organization || !(organization.is_managed || organization.organization_type === 'mssp'))
    return null;
  try {
    const query = { organization_id: organization.entity_id };
    const { file } = await host.request<OrganizationLogo>({
      path: '/organization/logo',
      query,
      quiet: true,
    });
    return file && PNG_DATA_URL.test(file) ? file : null;
  } catch (error) {
    if (!host.signal.aborted) console.warn('The logo could not be loaded.', error);
    return null;
  }
}

/** Undefined until it is known, so that a branded customer never glimpses the default. */
export function useOrganizationLogo(host: Host): string | null | undefined {
  const [found, setFound] = useState<{ host: Host; logo: string | null }>();
  useEffect(() => {
    void fetchLogo(host).then((logo) => !host.signal.aborted && setFound({ host, logo }));
  }, [host]);
  return found?.host === host ? found.logo : undefined;
}
