import { tokens } from '@fluentui/react-components';
import type { ReactElement, ReactNode } from 'react';
import { styled } from 'styled-components';
import { Muted, Row, Stack, Title } from './primitives';

const Frame = styled.section`
  display: flex;
  flex: 1;
  flex-direction: column;
  gap: ${tokens.spacingVerticalS};
  min-width: 0;
  min-height: 0;
  padding: ${tokens.spacingVerticalM} ${tokens.spacingHorizontalXXL} ${tokens.spacingVerticalS};
  overflow-y: auto;

  [role='tablist'] {
    flex-wrap: wrap;
    max-width: 100%;
  }

  @media (max-width: 640px) {
    padding-inline: ${tokens.spacingHorizontalM};
  }
`;

/** Where the actions wrap, the description would otherwise touch them. */
const Description = styled(Muted).attrs({ as: 'p' })`
  @media (max-width: 640px) {
    margin-top: ${tokens.spacingVerticalS};
  }
`;

interface PageProps {
  title: string;
  description?: ReactNode;
  /** Beside the title, such as counts by state. */
  summary?: ReactNode;
  /** At most one of them is primary. */
  actions?: ReactNode;
  children: ReactNode;
}

/** The frame of every screen in the main layout. */
export function Page({ title, description, summary, actions, children }: PageProps): ReactElement {
  return (
    <Frame>
      <Stack $gap="none">
        <Row $spread>
          <Row $gap="medium">
            <Title>{title}</Title>
            {summary}
          </Row>
          <Row>{actions}</Row>
        </Row>
        {description && <Description>{description}</Description>}
      </Stack>
      {children}
    </Frame>
  );
}

/** A bordered section of a screen that is read rather than scanned. */
export const Panel = styled(Stack).attrs({ as: 'section' })`
  box-sizing: border-box;
  max-width: 56rem;
  margin-top: ${tokens.spacingVerticalS};
  padding: ${tokens.spacingVerticalL} ${tokens.spacingHorizontalXL};
  border: 1px solid ${tokens.colorNeutralStroke2};
  border-radius: ${tokens.borderRadiusXLarge};
`;
