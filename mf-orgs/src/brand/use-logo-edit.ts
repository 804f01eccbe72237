import type { OrganizationLogo } from '@redoubt/shared-contracts/organizations';
import { useHost } from '@redoubt/shared-ui';
import { useSharedEdit } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';
import { brandApi } from './brand-api';

/** Empty where the organization shows its provider's, or none. */
export function ownLogo({ file, inherited }: OrganizationLogo): string {
  return (!inherited && file) || '';
}

export function imageInWords(dataUrl: string): string {
  return dataUrl && `An image of about ${Math.ceil((dataUrl.length * 0.75) / 1000)} kB`;
}

/** Saves the logo only if it was touched. */
export function useLogoEdit(logo: OrganizationLogo): {
  save: (file: string) => Promise<void>;
  notice: ReactNode;
} {
  const { request } = useHost();
  const [saveLogo] = brandApi.useSaveLogoMutation();
  const { save, restart, notice } = useSharedEdit<
    OrganizationLogo,
    { file: string },
    OrganizationLogo
  >({
    row: logo,
    valuesOf: (row) => ({ file: ownLogo(row) }),
    describe: (row) => ({ Logo: imageInWords(ownLogo(row)) }),
    reload: () => request<OrganizationLogo>({ path: '/organization/logo' }),
    async update({ file }, current) {
      if (file === undefined) return current;
      const { organization_id, revision } = current;
      return saveLogo({ organization_id, revision, file }).unwrap();
    },
  });
  return { notice, save: (file) => save({ file }).then(restart) };
}
