import { Caption, Row, Stack, tokens } from '@redoubt/shared-ui';
import type { ReactElement, ReactNode } from 'react';
import { styled } from 'styled-components';

export const Entries = styled.ul`
  margin: 0;
  padding: 0;

  > li {
    padding: ${tokens.spacingVerticalS} 0;
    border-top: 1px solid ${tokens.colorNeutralStroke3};
    overflow-wrap: anywhere;
  }
`;

interface EntryProps {
  title: string;
  detail: ReactNode;
  action: ReactNode;
}

/** One line of a short list of the user's own things. */
export function Entry({ title, detail, action }: EntryProps): ReactElement {
  return (
    <Row as="li" $spread $nowrap>
      <Stack $gap="none">
        <strong>{title}</strong>
        <Caption>{detail}</Caption>
      </Stack>
      <div style={{ flex: 'none' }}>{action}</div>
    </Row>
  );
}
