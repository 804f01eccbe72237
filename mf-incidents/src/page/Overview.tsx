import { ArrowTrendingFilled } from '@fluentui/react-icons/svg/arrow-trending';
import { CheckmarkCircleFilled } from '@fluentui/react-icons/svg/checkmark-circle';
import { QuestionCircleRegular } from '@fluentui/react-icons/svg/question-circle';
import { WarningFilled } from '@fluentui/react-icons/svg/warning';
import { Button, Muted, Row, tokens, useHost } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
import type { HostProgress } from '../story/progress';
import { nextStepOf, spreadOf, whatHappened, type NextStep, type Spread } from '../story/sentences';
import { useNow } from '../story/use-now';
import { goToSection, Section } from './Section';
import type { PartProps } from './use-dialogs';

const Questions = styled.div`
  display: grid;
  flex: none;
  gap: ${tokens.spacingVerticalM};
  margin-bottom: ${tokens.spacingVerticalXS};

  @media (min-width: 900px) {
    grid-template-columns: 4fr 3fr 3fr;
  }
`;

const SPREAD_ICONS: Record<Spread['level'], ReactElement> = {
  spreading: <ArrowTrendingFilled color={tokens.colorStatusDangerForeground1} />,
  active: <WarningFilled color={tokens.colorStatusWarningForeground1} />,
  unsure: <QuestionCircleRegular />,
  over: <CheckmarkCircleFilled color={tokens.colorStatusSuccessForeground1} />,
};
const BUTTONS: Record<NonNullable<NextStep['action']>, string> = {
  contain: 'Contain…',
  checklist: 'Go to the checklist',
  restore: 'Restore…',
  close: 'Close with a verdict…',
  report: 'Open the report',
};

type OverviewProps = PartProps & { progress: HostProgress[]; files: number | undefined };

/** The three questions that an analyst has, in their order. */
export function Overview({ incident, mayAct, open, progress, files }: OverviewProps): ReactElement {
  const { navigate } = useHost();
  const spread = spreadOf(incident, useNow());
  const { text, action } = nextStepOf(incident, progress);

  function act(): void {
    if (action === 'checklist') goToSection('checklist');
    else if (action === 'report') navigate(`/incidents/${incident.entity_id}/report`);
    else if (action) open({ kind: action });
  }
  return (
    <Questions>
      <Section title={incident.state === 'closed' ? 'What happened' : 'What is happening'}>
        <p>{whatHappened(incident, files)}</p>
      </Section>
      <Section title="Is it still spreading?">
        <Row $nowrap style={{ alignItems: 'start' }}>
          <span style={{ display: 'flex', fontSize: 20 }}>{SPREAD_ICONS[spread.level]}</span>
          <p>
            <strong>{spread.headline}</strong> <Muted>{spread.detail}</Muted>
          </p>
        </Row>
      </Section>
      <Section title="What to do next">
        <p aria-live="polite">{text}</p>
        {(mayAct || action === 'report') && (
          <Row>
            <Button appearance="primary" disabledFocusable={!action} onClick={act}>
              {action ? BUTTONS[action] : 'Waiting…'}
            </Button>
          </Row>
        )}
      </Section>
    </Questions>
  );
}
