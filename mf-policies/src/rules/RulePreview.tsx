import { hostLabel } from '@redoubt/shared-contracts/alert-labels';
import type { BodyOf } from '@redoubt/shared-contracts/api';
import { Caption, Clipped, Muted } from '@redoubt/shared-ui';
import { formatCount, PathText, plural, printable, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Lines, Preview } from '../editing/Preview';
import { useDebounced } from '../editing/use-debounced';

export function RulePreview({
  conditions,
}: {
  conditions: BodyOf<'POST', '/script_policy/preview'>;
}): ReactElement {
  const { debounced, isTyping } = useDebounced(conditions);
  const preview = useRead(
    { method: 'POST', path: '/script_policy/preview', body: debounced, quiet: true },
    ['policy'],
    { dropWhenUnused: true },
  );
  const source = isTyping ? { refetch: preview.refetch } : preview;
  return (
    <Preview title="Against recent activity" source={source}>
      {({
        runs,
        hosts,
        decided_earlier,
        unknown_runs,
        sampled_hosts,
        partial,
        hidden_by,
        examples,
      }) => (
        <>
          <span>
            {runs === 0
              ? 'It would have decided no recorded run.'
              : `It would have decided ${plural(runs, 'run')} on ${plural(hosts, 'host')}.`}{' '}
            {decided_earlier > 0 && (
              <Muted>An earlier rule decides {formatCount(decided_earlier)} more. </Muted>
            )}
            {unknown_runs > 0 && (
              <Muted>
                Cannot tell for {plural(unknown_runs, 'more run')}, whose script&apos;s path is not
                known.{' '}
              </Muted>
            )}
            {sampled_hosts > 0 && (
              <Muted>
                On {plural(sampled_hosts, 'host')} whose agent is not root, or lacks ETW on Windows,
                short runs go unrecorded.{' '}
              </Muted>
            )}
            {partial && <Muted>Only the latest activity was read.</Muted>}
          </span>
          {hidden_by && (
            <strong>
              It is hidden by {hidden_by.name}, which comes first and matches all that it does.
            </strong>
          )}
          <Lines label="Runs">
            {examples.map(({ interpreter, script, runs: count, ...host }, index) => (
              <li key={index}>
                <Clipped>
                  {script ? <PathText path={script} /> : `${interpreter}, without a script`}
                </Clipped>
                <Caption style={{ flex: 'none' }} title={host.organization_name}>
                  {printable(hostLabel(host))}, {formatCount(count)}×
                </Caption>
              </li>
            ))}
          </Lines>
        </>
      )}
    </Preview>
  );
}
