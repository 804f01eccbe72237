import type { AllowPreview } from '@redoubt/shared-contracts/allow-list';
import { Callout, Caption, Muted, Stack, toFailure, tokens } from '@redoubt/shared-ui';
import { formatCount, plural } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { styled } from 'styled-components';
import { HostLines } from '../alerts/HostLines';
import type { Read } from '../data';

const Frame = styled(Stack)`
  padding: ${tokens.spacingVerticalS} ${tokens.spacingHorizontalM};
  border-radius: ${tokens.borderRadiusLarge};
  background: ${tokens.colorNeutralBackground3};
`;

export function Preview({ source }: { source: Read<AllowPreview> }): ReactElement {
  // The last one stays until the next is there, or the fields below would jump at every key.
  const [last, keep] = useState(source.data);
  if (source.data && source.data !== last) keep(source.data);
  const { error } = source;
  const data = error ? undefined : last;
  const count = data?.entity_ids.length ?? 0;
  const failure = error ? toFailure(error) : undefined;
  return (
    <Frame
      as="section"
      aria-label="Preview"
      aria-busy={!source.data && !error}
      style={{ opacity: data && !source.data ? 0.5 : 1 }}
      $gap="small"
    >
      {data?.warnings.map((warning) => (
        <Callout key={warning} intent="warning" title="This is broad.">
          {warning}
        </Callout>
      ))}
      <div role="status">
        {data ? (
          <strong>
            Saving closes {count > 0 ? plural(count, 'open alert') : 'no open alert'}.
          </strong>
        ) : (
          <Muted>
            {failure
              ? `No preview. ${failure.message.replace(`${failure.field}: `, '')}`
              : 'What saving would close is shown here.'}
          </Muted>
        )}
      </div>
      {data && count > 0 && (
        <div
          tabIndex={0}
          role="group"
          aria-label="Alerts that will close"
          style={{ maxHeight: '9rem', overflowY: 'auto' }}
        >
          <HostLines label="Alerts that will close" groups={data.alerts} />
          {count > data.alerts.length && (
            <Caption>And {formatCount(count - data.alerts.length)} more.</Caption>
          )}
        </div>
      )}
    </Frame>
  );
}

/** Nothing is closed unseen: without a preview, an entry is saved and closes no alert. */
export function saveLabel(preview: AllowPreview | undefined): string {
  return preview?.entity_ids.length
    ? `Save and close ${plural(preview.entity_ids.length, 'alert')}`
    : 'Save';
}
