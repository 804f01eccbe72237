import { Loaded, Muted, TextField, useForm, useHost } from '@redoubt/shared-ui';
import {
  Checkbox,
  FormDialog,
  plural,
  printable,
  useChange,
  useRead,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { callTo } from '../story/call-to';
import type { DialogProps } from './dialog-props';

const MAX_LISTED = 20;

export function MergeDialog({ incident, onClose }: DialogProps): ReactElement {
  const { entity_id, number, organization_id: organization, organization_name } = incident;
  const { notify } = useHost();
  const change = useChange('incident');
  const form = useForm({
    initial: { search: '', incident_ids: [] as string[] },
    validate: ({ incident_ids }) => ({
      incident_ids: incident_ids.length === 0 && 'Choose at least one.',
    }),
    async onSubmit({ incident_ids }) {
      const merged = await change({
        ...callTo(incident),
        path: '/incidents/{entity_id}/merge',
        body: { incident_ids },
        quiet: true,
      });
      notify({
        kind: 'success',
        message: `Incident #${merged.number} now has ${plural(merged.alert_count, 'alert')}.`,
      });
      onClose();
    },
  });
  const chosen = form.field('incident_ids');
  const source = useRead(
    {
      path: '/incidents',
      organization,
      query: { search: form.values.search, sort_by: 'last_event_at', per_page: MAX_LISTED },
      quiet: true,
    },
    ['incident'],
    { keepPrevious: true, refetchOnMount: true },
  );
  return (
    <FormDialog
      title={`Merge into incident #${number}`}
      form={form}
      submitLabel={`Merge ${plural(chosen.value.length, 'incident')}`}
      onClose={onClose}
    >
      <span>
        Their alerts, notes and summaries move here. These are the latest open incidents of{' '}
        {organization_name}.
      </span>
      <TextField {...form.field('search')} label="Search" autoComplete="off" />
      <Loaded source={source} failed="The other incidents could not be loaded">
        {(found) => {
          const others = found.filter((other) => other.entity_id !== entity_id);
          if (others.length === 0) return <Muted>No other open incident matches.</Muted>;
          return others.map(({ entity_id: id, number: its, title }) => (
            <Checkbox
              key={id}
              label={printable(`#${its} ${title}`)}
              checked={chosen.value.includes(id)}
              onChange={(_event, { checked }) =>
                chosen.onChange(
                  checked ? [...chosen.value, id] : chosen.value.filter((each) => each !== id),
                )
              }
            />
          ));
        }}
      </Loaded>
    </FormDialog>
  );
}
