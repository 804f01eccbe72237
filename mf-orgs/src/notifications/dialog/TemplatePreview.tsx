import type { ChannelFollows, SampleType } from '@redoubt/shared-contracts/notifications';
import { Button, Callout, Muted, Stack, toFailure } from '@redoubt/shared-ui';
import { CodeBlock, SelectField, useRead } from '@redoubt/shared-ui/workbench';
import { useEffect, useState, type ReactElement } from 'react';
import { CHANNELS } from '../paths';
import { inRow } from './RowsField';

const PAUSE_MS = 300;

const SAMPLES: Record<SampleType, string> = {
  alert: 'One alert',
  digest: 'Several alerts',
  'incident.opened': 'An incident is opened',
  'incident.escalated': 'It is escalated',
  'incident.spreading': 'It is spreading',
  'incident.raised': 'It is more severe',
  'incident.target_missed': 'It is past a response target',
  'incident.acknowledged': 'It is acknowledged',
  'incident.contained': 'It is contained',
  'incident.uncontained': 'It is no longer contained',
  'incident.closed': 'It is closed',
  'incident.merged': 'It is merged into another',
  'incident.reopened': 'It is reopened',
  test: 'The test message',
};

/** One line for each value, led by its name as a template writes it. */
function namesIn(value: unknown, name = ''): string[] {
  const parts = typeof value === 'object' && value ? Object.entries(value) : [];
  if (parts.length === 0) return [`${name}: ${JSON.stringify(value)}`];
  return parts.flatMap(([key, part]) =>
    namesIn(part, Array.isArray(value) ? `${name}[${key}]` : `${name}${name && '.'}${key}`),
  );
}

interface TemplatePreviewProps {
  template: string;
  follows: ChannelFollows;
}

export function TemplatePreview({ template, follows }: TemplatePreviewProps): ReactElement {
  const samples = (Object.keys(SAMPLES) as SampleType[]).filter(
    (type) => type === 'test' || type.startsWith('incident.') === (follows !== 'alerts'),
  );
  const [chosen, choose] = useState('');
  const sample = samples.find((type) => type === chosen) ?? samples[0];

  const [settled, settle] = useState(template);
  useEffect(() => {
    const pause = setTimeout(settle, PAUSE_MS, template);
    return () => clearTimeout(pause);
  }, [template]);
  const { data, error, refetch } = useRead(
    settled.trim() !== '' && {
      method: 'POST',
      path: `${CHANNELS}/preview`,
      body: { template: settled, sample },
      quiet: true,
    },
    [],
    { dropWhenUnused: true, keepPrevious: true },
  );

  function outcome(): ReactElement {
    if (!settled.trim()) return <Muted>There is nothing to preview yet.</Muted>;
    if (error) {
      const retry = (
        <Button size="small" onClick={() => void refetch()}>
          Retry
        </Button>
      );
      return (
        <Callout intent="warning" title="There is no preview." actions={retry}>
          {toFailure(error).message}
        </Callout>
      );
    }
    if (!data) return <Muted>Filling it in…</Muted>;
    if (data.body === null) return <Callout intent="warning">{data.error}</Callout>;
    return (
      <>
        {data.unknown_names.length > 0 && (
          <Callout>
            This message lacks these names, so they come out empty: {data.unknown_names.join(', ')}
          </Callout>
        )}
        <CodeBlock label="Preview" text={data.body} />
      </>
    );
  }
  return (
    <Stack $gap="small">
      <SelectField
        {...inRow(sample ?? '', choose)}
        label="Sample message"
        options={samples.map((value) => ({ value, label: SAMPLES[value] }))}
      />
      {outcome()}
      {data && (
        <details>
          <summary>The names that this message has</summary>
          <CodeBlock label="Names" text={namesIn(data.values).join('\n')} />
        </details>
      )}
    </Stack>
  );
}
