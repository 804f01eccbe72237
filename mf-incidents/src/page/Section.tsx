import { Heading, Row, Stack, tokens } from '@redoubt/shared-ui';
import { useId, type ReactElement, type ReactNode } from 'react';
import { styled } from 'styled-components';

const Frame = styled(Stack).attrs({ as: 'section', $gap: 'small' })`
  padding: ${tokens.spacingVerticalM} ${tokens.spacingHorizontalL};
  border: 1px solid ${tokens.colorNeutralStroke2};
  border-radius: ${tokens.borderRadiusXLarge};
  overflow-wrap: anywhere;

  p {
    margin: 0;
  }
`;

interface SectionProps {
  title: string;
  /** For `goToSection`. */
  id?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, id, actions, children }: SectionProps): ReactElement {
  const heading = useId();
  return (
    <Frame id={id} aria-labelledby={heading} tabIndex={id ? -1 : undefined}>
      <Row $spread>
        <Heading id={heading}>{title}</Heading>
        {actions && <Row>{actions}</Row>}
      </Row>
      {children}
    </Frame>
  );
}

/** Moves the keyboard there too. */
export function goToSection(id: 'checklist' | 'processes'): void {
  const section = document.getElementById(id);
  section?.focus({ preventScroll: true });
  section?.scrollIntoView({ block: 'start' });
}
