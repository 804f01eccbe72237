import { tokens } from '@fluentui/react-components';
import { hostLabel, programLabel } from '@redoubt/shared-contracts/alert-labels';
import type { LeavingAlertOnly } from '@redoubt/shared-contracts/settings-preview';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
import { Caption, Clipped, Muted, Stack } from '../layout/primitives';
import { useOrganization } from '../remote/host-context';
import { formatCount, plural } from '../text/numbers';
import { printable } from '../text/PathText';

const MAX_NAMED_HOSTS = 5;
const THREATS = { ransomware: 'ransomware and blocked scripts', wiper: 'wipers' };

const Box = styled(Stack)`
  padding: ${tokens.spacingVerticalS} ${tokens.spacingHorizontalM};
  border: 1px solid ${tokens.colorStatusWarningBorder1};
  border-radius: ${tokens.borderRadiusMedium};
  background: ${tokens.colorStatusWarningBackground1};

  ul {
    max-height: 9rem;
    margin: 0;
    padding: 0;
    overflow-y: auto;
  }

  li {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: ${tokens.spacingHorizontalM};
  }
`;

function OneVariant({ variant, host_count, hosts, withheld }: LeavingAlertOnly): ReactElement {
  const { entity_id: here } = useOrganization();
  const names = hosts.slice(0, MAX_NAMED_HOSTS).map(({ name }) => printable(name));
  if (host_count > names.length) names.push(`${formatCount(host_count - names.length)} more`);
  return (
    <>
      <span>
        <strong>
          {plural(host_count, 'host')} will leave alert-only mode for {THREATS[variant]}:
        </strong>{' '}
        {new Intl.ListFormat('en').format(names)}.
      </span>
      <span>
        {withheld.total === 0
          ? 'In the last 7 days, nothing there would have been stopped.'
          : `In the last 7 days, the processes of ${plural(withheld.total, 'alert')} there would have been stopped. Put any harmless one on the allow-list first.`}
      </span>
      {withheld.total > 0 && (
        <ul aria-label="Alerts" tabIndex={0}>
          {withheld.alerts.map((alert) => (
            <li key={alert.entity_id} title={printable(alert.summary)}>
              <Clipped>
                {printable(programLabel(alert))}
                {alert.script_name && <Muted>, run by {printable(alert.process_name)}</Muted>}
              </Clipped>
              <Caption as={Clipped}>
                {printable(hostLabel(alert))}
                {alert.organization_id !== here && `, ${alert.organization_name}`}
              </Caption>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function LeavingHosts({ preview }: { preview: LeavingAlertOnly[] }): ReactElement {
  return (
    <Box
      as="section"
      aria-label="What would have been stopped in the last 7 days"
      aria-live="polite"
      $gap="small"
    >
      {preview.map((each) => (
        <OneVariant key={each.variant} {...each} />
      ))}
    </Box>
  );
}
