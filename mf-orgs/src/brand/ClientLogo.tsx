import { IMAGE_LIMITS } from '@redoubt/shared-contracts/limits';
import type { OrganizationLogo } from '@redoubt/shared-contracts/organizations';
import {
  Form,
  lookOf,
  Row,
  SubmitButton,
  useForm,
  useHost,
  useOrganization,
} from '@redoubt/shared-ui';
import { Panel, skipToken } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { brandApi } from './brand-api';
import { BrandPreview } from './BrandPreview';
import { ImageField } from './ImageField';
import { ownLogo, useLogoEdit } from './use-logo-edit';

/** A managed client's own logo, on its provider's brand. */
export function ClientLogo({ logo }: { logo: OrganizationLogo }): ReactElement {
  const { config, notify } = useHost();
  const { managed_by } = useOrganization();
  const inherited = brandApi.useBrandQuery(managed_by ?? skipToken).data;
  const edit = useLogoEdit(logo);
  const form = useForm({
    initial: { file: ownLogo(logo) },
    async onSubmit({ file }) {
      await edit.save(file);
      notify({ kind: 'success', message: 'The logo was saved.' });
    },
  });
  return (
    <>
      <Panel style={{ flex: '2 1 24rem', maxWidth: '42rem' }}>
        <Form form={form}>
          {edit.notice}
          <ImageField
            {...form.field('file')}
            label="Logo"
            hint="Without one, the provider's is shown."
            limit={IMAGE_LIMITS.logo}
          />
          <Row>
            <SubmitButton form={form}>Save the logo</SubmitButton>
          </Row>
        </Form>
      </Panel>
      <BrandPreview
        look={lookOf(
          { ...inherited, logo: form.values.file || inherited?.logo },
          config.product_name,
        )}
      />
    </>
  );
}
