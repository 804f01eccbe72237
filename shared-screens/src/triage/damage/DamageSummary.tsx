import { Caption, Loaded, Muted, Stack } from '@redoubt/shared-ui';
import { PathText, plural, useRead } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { Line, Lines, useVariant } from '../../data';
import { DamageLinks } from './DamageLink';
import { Gaps } from './Gaps';

const MOST_DAMAGED = { sort_by: 'files', sort_desc: true, per_page: 10 } as const;

interface DamageSummaryProps {
  organization: string;
  agentId: string;
  /** Without it, all of the variant's damage on the host. */
  alertId?: string;
}

/** The most damaged folders, for a drawer, with the way to the whole list. */
export function DamageSummary({
  organization,
  agentId,
  alertId,
}: DamageSummaryProps): ReactElement {
  const { name, prefix, kind } = useVariant();
  const path = `${prefix}/damage` as const;
  const query = alertId ? { alert_id: alertId } : { agent_id: agentId };
  const call = { organization, query, quiet: true };
  const kinds = [kind('alert')];
  const folders = useRead({ ...call, path, query: { ...query, ...MOST_DAMAGED } }, kinds);
  const totals = useRead({ ...call, path: `${path}/count` }, kinds).data;
  const gaps = useRead({ ...call, path: `${path}/gaps` }, [...kinds, 'agent']);
  return (
    <Stack $gap="small">
      <Gaps source={gaps} />
      <Loaded source={folders} failed="The damage could not be loaded">
        {(rows) =>
          rows.length === 0 ? (
            <Muted>No file is known to be damaged in a {name} attack.</Muted>
          ) : (
            <>
              {totals && (
                <strong>
                  {plural(totals.files, 'file')} in {plural(totals.total, 'folder')}
                </strong>
              )}
              <Lines aria-label="Most damaged folders">
                {rows.map(({ entity_id, folder, files, drill }) => (
                  <Line key={entity_id}>
                    <PathText path={folder} />
                    <Caption>
                      {plural(files, 'file')}
                      {drill && ', in a drill'}
                    </Caption>
                  </Line>
                ))}
              </Lines>
            </>
          )
        }
      </Loaded>
      <DamageLinks agentId={agentId} alertId={alertId} />
    </Stack>
  );
}
