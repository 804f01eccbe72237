import type { Variant } from '@redoubt/shared-contracts/findings';
import type { ProtectionCounts, ProtectionState } from '@redoubt/shared-contracts/protection';
import { PROTECTION_NAMES } from '@redoubt/shared-contracts/protection-names';
import { AppLink, Caption, Row, tokens, VisuallyHidden } from '@redoubt/shared-ui';
import { formatCount } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import styled from 'styled-components';
import { listLink, type Place } from './links';

const STATES = Object.keys(PROTECTION_NAMES) as ProtectionState[];

/** None is red, which is for threats. */
const COLOURS: Record<ProtectionState, { fill: string; text: string }> = {
  protected: {
    fill: tokens.colorPaletteGreenBackground3,
    text: tokens.colorNeutralForegroundStaticInverted,
  },
  alert_only: {
    fill: tokens.colorPaletteMarigoldBackground2,
    text: tokens.colorNeutralForeground1,
  },
  monitor_only: { fill: tokens.colorPaletteBlueBackground2, text: tokens.colorNeutralForeground1 },
  dark: { fill: tokens.colorNeutralForeground2, text: tokens.colorNeutralBackground1 },
};

const Bar = styled.div`
  display: flex;
  gap: 1px;
`;

/** It is never narrower than its figure, so one dark host among a thousand can be read and pressed. */
const Segment = styled.span<{ $state: ProtectionState }>`
  flex-basis: 0;
  min-width: fit-content;
  border-radius: ${tokens.borderRadiusSmall};
  background: ${({ $state }) => COLOURS[$state].fill};

  && > a,
  && > a:hover {
    display: block;
    box-sizing: border-box;
    min-width: 24px;
    padding-inline: 4px;
    color: ${({ $state }) => COLOURS[$state].text};
    font-size: ${tokens.fontSizeBase200};
    line-height: 24px;
    text-align: center;
  }
`;

interface ProtectionBarProps {
  hosts: ProtectionCounts;
  variant: Variant;
  place: Place;
}

export function ProtectionBar({ hosts, variant, place }: ProtectionBarProps): ReactElement {
  return (
    <Bar>
      {STATES.filter((state) => hosts[state] > 0).map((state) => (
        <Segment
          key={state}
          $state={state}
          style={{ flexGrow: hosts[state] }}
          title={`${PROTECTION_NAMES[state]}: ${formatCount(hosts[state])}`}
        >
          <AppLink to={listLink(variant, '/agents', { protection: state, ...place })}>
            {formatCount(hosts[state])}
            <VisuallyHidden> {PROTECTION_NAMES[state].toLowerCase()}</VisuallyHidden>
          </AppLink>
        </Segment>
      ))}
    </Bar>
  );
}

const Swatch = styled.i<{ $state: ProtectionState }>`
  display: inline-block;
  width: 10px;
  height: 10px;
  margin-right: ${tokens.spacingHorizontalXS};
  border-radius: ${tokens.borderRadiusSmall};
  background: ${({ $state }) => COLOURS[$state].fill};
`;

export function ProtectionLegend(): ReactElement {
  return (
    <Row aria-hidden>
      {STATES.map((state) => (
        <Caption key={state}>
          <Swatch $state={state} />
          {PROTECTION_NAMES[state]}
        </Caption>
      ))}
    </Row>
  );
}

export function hostCount(hosts: ProtectionCounts): number {
  return STATES.reduce((sum, state) => sum + hosts[state], 0);
}
