import type { ReactElement, ReactNode } from 'react';
import { createGlobalStyle, styled } from 'styled-components';

const NoMargins = createGlobalStyle`
  body,
  p {
    margin: 0;
  }
`;

const FullHeight = styled.div`
  display: flex;
  height: 100dvh;
`;

export function Viewport({ children }: { children: ReactNode }): ReactElement {
  return (
    <FullHeight>
      <NoMargins />
      {children}
    </FullHeight>
  );
}
