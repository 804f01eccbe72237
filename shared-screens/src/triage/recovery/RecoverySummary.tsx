import type { DamageRecovery, RecoveryCounts } from '@redoubt/shared-contracts/damage';
import { Caption, Stack, tokens } from '@redoubt/shared-ui';
import { formatCount, plural, printable, Time } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';

const Reasons = styled.ul`
  margin: 0;
  padding-inline-start: ${tokens.spacingHorizontalXL};
  columns: 22rem;
  column-gap: ${tokens.spacingHorizontalXXL};
  overflow-wrap: anywhere;

  li {
    break-inside: avoid;
  }
`;

/** "212 of 214 can be restored". */
export function recoveryHeadline({ files, restorable, restored }: RecoveryCounts): string {
  const of = (count: number): string => `${formatCount(count)} of ${formatCount(files)}`;
  if (restored > 0 && restorable === 0) return `${of(restored)} restored`;
  const done =
    restored > 0 ? `, and ${formatCount(restored)} already ${restored === 1 ? 'is' : 'are'}` : '';
  return `${of(restorable)} can be restored${done}`;
}

/** The files that a restore would try. One that failed still has its copy. */
export function filesToTry({ restorable, reasons }: DamageRecovery): number {
  return restorable + (reasons.find(({ code }) => code === 'failed')?.files ?? 0);
}

export function RecoverySummary({
  recovery,
}: {
  recovery: Omit<DamageRecovery, 'other_alerts'>;
}): ReactElement {
  const { files, restorable, restored, reasons, kept_until } = recovery;
  const left = files - restorable - restored;
  return (
    <Stack $gap="none" style={{ flex: '1 1 auto' }}>
      <strong>{recoveryHeadline(recovery)}</strong>
      {kept_until && (
        <Caption>
          The first copy expires <Time value={kept_until} />.
        </Caption>
      )}
      {left > 0 && (
        <Caption as="div">
          Restore {plural(left, 'file')} from backup:
          <Reasons aria-label="Why they need a backup">
            {reasons.map(({ code, reason, files: count }) => (
              <li key={code}>
                {printable(reason)} ({plural(count, 'file')})
              </li>
            ))}
          </Reasons>
        </Caption>
      )}
    </Stack>
  );
}
