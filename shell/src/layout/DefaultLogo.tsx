import { tokens } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { styled } from 'styled-components';
import { useShell } from '../shell-context';

const Lockup = styled.span`
  display: inline-flex;
  align-items: center;
  gap: ${tokens.spacingHorizontalMNudge};
  font-size: ${tokens.fontSizeBase500};
  font-weight: ${tokens.fontWeightSemibold};
  letter-spacing: -0.01em;
  white-space: nowrap;

  svg {
    flex: none;
    fill: ${tokens.colorBrandForeground1};
  }
`;

export function DefaultLogo({ markOnly }: { markOnly?: boolean }): ReactElement {
  const name = useShell().config.product_name;
  return (
    <Lockup role="img" aria-label={name}>
      <svg width="28" height="28" viewBox="0 0 32 32">
        <path
          fillRule="evenodd"
          d="M4 3h6v4h3V3h6v4h3V3h6v13c0 7-5 11.5-12 14C9 27.5 4 23 4 16Zm12 10a3.5 3.5 0 0 0-3.5 3.5V22h7v-5.5A3.5 3.5 0 0 0 16 13Z"
        />
      </svg>
      {!markOnly && name}
    </Lockup>
  );
}
