import { Callout, useForm, useSession } from '@redoubt/shared-ui';
import { FormDialog } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { OrganizationPicker } from '../OrganizationPicker';
import type { ReleaseRow } from './release-rows';
import { useReleaseChanges } from './use-release-changes';

interface StageDialogProps {
  row: ReleaseRow;
  /** The same release as it is now. */
  latest: ReleaseRow;
  onClose: () => void;
}

export function StageDialog({ row, latest, onClose }: StageDialogProps): ReactElement {
  const { stage } = useReleaseChanges();
  const reached = useSession().organizations;
  // A platform admin need not be able to enter every organization that it is staged for.
  const organizations = [
    ...new Map([...reached, ...row.pilots].map((each) => [each.entity_id, each])).values(),
  ];
  const form = useForm({
    initial: { organizations: row.seen.organization_ids ?? [] },
    validate: (values) => ({
      organizations: values.organizations.length === 0 && 'Choose at least one organization.',
    }),
    onSubmit: (values): Promise<void> => stage(shown, values.organizations).then(onClose),
  });
  // A refusal has told them of someone else's change, so their choice can be sent again.
  const shown: ReleaseRow = form.refusals > 0 ? latest : row;
  const { title, name, version, seen } = shown;
  const { value, onChange } = form.field('organizations');

  return (
    <FormDialog title={`Stage ${title}`} form={form} submitLabel="Stage" onClose={onClose}>
      <p>
        Only the chosen organizations get it, and a provider's clients are chosen one by one.{' '}
        {seen.current ? `Everyone else keeps ${seen.current}.` : 'Nobody else has this remote.'}
        {seen.staged && seen.staged !== version && ` The staged ${seen.staged} is withdrawn.`}
      </p>
      {name === 'mf-auth' && (
        <Callout intent="warning">
          Sign-in comes before an organization is known, so this reaches only the pages of signed-in
          users.
        </Callout>
      )}
      <OrganizationPicker
        organizations={organizations}
        noun="organization"
        whenNone="None is chosen."
        value={value}
        onChange={onChange}
      />
    </FormDialog>
  );
}
