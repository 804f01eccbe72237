import { tokens } from '@fluentui/react-components';
import type { ReactElement, ReactNode } from 'react';
import { styled } from 'styled-components';
import { Clipped } from '../layout/primitives';

const COLOURS = {
  /** Red is for threats alone. */
  threat: tokens.colorStatusDangerForeground1,
  warning: tokens.colorStatusWarningForeground1,
  caution: tokens.colorPaletteMarigoldForeground2,
  good: tokens.colorStatusSuccessForeground1,
  neutral: tokens.colorNeutralForeground3,
};

export type Tone = keyof typeof COLOURS;

const Label = styled.span<{ $tone: Tone }>`
  display: inline-flex;
  align-items: center;
  gap: ${tokens.spacingHorizontalSNudge};
  max-width: 100%;
  vertical-align: bottom;

  > svg {
    flex: none;
    font-size: 16px;
    color: ${({ $tone }) => COLOURS[$tone]};
  }
`;

interface StatusProps {
  tone: Tone;
  icon: ReactElement;
  title?: string;
  children: ReactNode;
}

/** A state as an icon and a word, so that colour is never the only sign. */
export function Status({ tone, icon, title, children }: StatusProps): ReactElement {
  return (
    <Label $tone={tone} title={title}>
      {icon}
      <Clipped>{children}</Clipped>
    </Label>
  );
}
