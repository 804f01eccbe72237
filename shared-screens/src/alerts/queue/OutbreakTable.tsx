import { programLabel } from '@redoubt/shared-contracts/alert-labels';
import type { AlertGroup, AlertReference, Outbreak } from '@redoubt/shared-contracts/alerts';
import { Button, Loaded, Row, Stack, useHost, useOrganization } from '@redoubt/shared-ui';
import { DataTable, MenuDivider, MenuItem, Pager, RowMenu } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { RespondItems } from '../../commands';
import { told, usePaged, useRead, useVariant } from '../../data';
import { Stepper, usePhoneWidth } from '../../lists';
import { HostLines } from '../HostLines';
import { outbreakColumns, phoneOutbreakColumns } from './alert-columns';
import { EmptyQueue } from './EmptyQueue';
import { movedAway, type QueueView } from './view';

const HOSTS_PER_PAGE = 10;

function Hosts({
  view: { list, query },
  outbreak,
}: {
  view: QueueView;
  outbreak: Outbreak;
}): ReactElement {
  const { prefix, kind } = useVariant();
  const [page, setPage] = useState(1);
  const groups = useRead<AlertGroup[]>(
    {
      path: `${prefix}/alerts/grouped/paginated`,
      query: { ...query, program: outbreak.entity_id, page, per_page: HOSTS_PER_PAGE },
    },
    [kind('alert')],
  );
  return (
    <Stack $gap="none">
      <Loaded source={groups} failed="The hosts could not be loaded">
        {(rows) => <HostLines label="Hosts" groups={rows} onOpen={list.open} />}
      </Loaded>
      <Stepper
        what="Alerts"
        page={page}
        perPage={HOSTS_PER_PAGE}
        total={outbreak.alert_count}
        onChange={setPage}
      />
    </Stack>
  );
}

/** The queue folded by program. An action takes the program's alerts as they are at the click, and says how many. */
export function OutbreakTable({ view }: { view: QueueView }): ReactElement {
  const { list, query, scope, state, desk } = view;
  const { request } = useHost();
  const { prefix, kind } = useVariant();
  const mayTriage = useOrganization().role !== 'viewer';
  const path = `${prefix}/alerts/outbreaks`;
  const outbreaks = usePaged<Outbreak>(
    list,
    { path: `${path}/paginated`, countPath: `${path}/count`, query },
    [kind('alert')],
  );

  const isPhone = usePhoneWidth();
  const moved = new Set(movedAway(view));

  function withAlerts(
    { entity_id }: Outbreak,
    act: (alerts: readonly AlertReference[]) => void,
  ): void {
    desk.matching({ ...query, program: entity_id }).then(act, told);
  }
  const ask = (outbreak: Outbreak, kind: 'dismiss' | 'assign' | 'note'): void =>
    withAlerts(outbreak, (alerts) => desk.ask({ kind, alerts }));
  function allow({ newest_alert_id }: Outbreak): void {
    request<AlertGroup>({
      path: `${prefix}/alerts/grouped/${newest_alert_id}`,
      query: { scope },
    }).then((alert) => desk.ask({ kind: 'allow', alert }), told);
  }

  const move = (outbreak: Outbreak): void =>
    state === 'true' ? withAlerts(outbreak, desk.reopen) : ask(outbreak, 'dismiss');
  const moveLabel = state === 'true' ? 'Reopen' : 'Dismiss…';

  const action = (outbreak: Outbreak): ReactElement => (
    <Row $nowrap $gap="none" style={{ justifyContent: 'end' }}>
      {mayTriage && !isPhone && (
        <Button size="small" appearance="subtle" onClick={() => move(outbreak)}>
          {moveLabel}
        </Button>
      )}
      <RowMenu name={programLabel(outbreak)}>
        <MenuItem
          onClick={() =>
            list.narrow({ program: outbreak.entity_id, fold: null, sort_by: null, sort_desc: null })
          }
        >
          List its alerts
        </MenuItem>
        {mayTriage && (
          <>
            {isPhone && <MenuItem onClick={() => move(outbreak)}>{moveLabel}</MenuItem>}
            <MenuItem onClick={() => ask(outbreak, 'assign')}>Assign…</MenuItem>
            <MenuItem onClick={() => ask(outbreak, 'note')}>Note…</MenuItem>
            {outbreak.attribution !== 'unknown' && !outbreak.drill && (
              <MenuItem onClick={() => allow(outbreak)}>Allow…</MenuItem>
            )}
            <MenuDivider />
            <RespondItems
              onChoose={(response) =>
                withAlerts(outbreak, (alerts) => desk.ask({ kind: 'respond', alerts, response }))
              }
            />
          </>
        )}
      </RowMenu>
    </Row>
  );

  return (
    <>
      <DataTable
        label="Outbreaks"
        live
        columns={isPhone ? phoneOutbreakColumns(action) : outbreakColumns(view, action)}
        rows={outbreaks.data}
        hidden={outbreaks.data?.flatMap((row) =>
          moved.has(row.newest_alert_id) ? row.entity_id : [],
        )}
        source={outbreaks}
        list={list}
        empty={<EmptyQueue view={view} />}
        onOpen={(outbreak) => list.open(outbreak.newest_alert_id)}
        nameOf={programLabel}
        expand={(outbreak) => <Hosts view={view} outbreak={outbreak} />}
        keys={{
          e: mayTriage && state !== 'true' && ((outbreak) => outbreak && ask(outbreak, 'dismiss')),
          z: desk.triage.undo,
        }}
      />
      <Pager list={list} total={outbreaks.total} />
    </>
  );
}
