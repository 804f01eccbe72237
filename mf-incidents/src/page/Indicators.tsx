import type { Incident, Indicator } from '@redoubt/shared-contracts/incidents';
import { INCIDENT_LIMITS } from '@redoubt/shared-contracts/limits';
import { InlinePager, Line, Lines } from '@redoubt/shared-screens/data';
import { Button, Caption, Loaded, Muted } from '@redoubt/shared-ui';
import {
  CopyButton,
  Mono,
  plural,
  printable,
  useDownload,
  useRead,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import { callTo } from '../story/call-to';
import { INDICATOR_KINDS } from '../story/indicator-kinds';
import { Section } from './Section';
import { usePage } from './use-page';

const SHOWN = 8;

function IndicatorLines({ indicators }: { indicators: Indicator[] }): ReactElement {
  const { shown, pager } = usePage(indicators, SHOWN);
  if (indicators.length === 0)
    return <Muted>Its alerts name no account, address or uncommon program.</Muted>;
  return (
    <>
      <Lines aria-label="Indicators">
        {shown.map(({ kind, value, host_count, is_common }) => (
          <Line
            key={`${kind} ${value}`}
            style={{ flexWrap: 'nowrap', justifyContent: 'space-between' }}
          >
            <div style={{ flex: 1 }}>
              <Caption as="div">
                {INDICATOR_KINDS[kind]}, on {plural(host_count, 'host')}
                {is_common && '; every host has it'}
              </Caption>
              <Mono>{printable(value)}</Mono>
            </div>
            <CopyButton text={value} what={printable(value)} />
          </Line>
        ))}
      </Lines>
      <InlinePager itemsLabel="Indicators" {...pager} />
      {indicators.length === INCIDENT_LIMITS.indicators && (
        <Caption>The export has all of them.</Caption>
      )}
    </>
  );
}

export function Indicators({ incident }: { incident: Incident }): ReactElement {
  const source = useRead(
    { ...callTo(incident), path: '/incidents/{entity_id}/indicators', quiet: true },
    ['incident'],
  );
  const download = useDownload();
  const uncommon = (source.data ?? []).filter(({ is_common }) => !is_common);
  const save = (): void =>
    download.start(`incident-${incident.number}-indicators.csv`, {
      ...callTo(incident),
      path: '/incidents/{entity_id}/indicators/export',
      file: true,
    });
  const actions = !!source.data?.length && (
    <>
      {uncommon.length > 0 && (
        <CopyButton
          text={uncommon.map(({ value }) => printable(value)).join('\n')}
          what="all indicators"
        />
      )}
      <Button size="small" disabledFocusable={download.busy} onClick={save}>
        Export
      </Button>
    </>
  );
  return (
    <Section title="Indicators" actions={actions}>
      <Loaded source={source} failed="The indicators could not be loaded">
        {(indicators) => <IndicatorLines indicators={indicators} />}
      </Loaded>
    </Section>
  );
}
