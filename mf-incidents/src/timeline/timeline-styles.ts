import { tokens } from '@redoubt/shared-ui';
import { css, styled } from 'styled-components';
import type { Mark } from './lanes';

/** The colours hold on a dark page and on paper. A report supplies `--accent`. */
export const THREAT = '#d13438';
const LEAD_UP = '#ae8c00';
const RESPONSE = `var(--accent, ${tokens.colorBrandForeground1})`;
const FAINT = 'color-mix(in srgb, currentColor 12%, transparent)';

export const Figure = styled.figure`
  --names: clamp(7rem, 25%, 15rem);

  margin: 0;
  font-size: ${tokens.fontSizeBase200};
  break-inside: avoid;
`;

export const Line = styled.div`
  display: grid;
  grid-template-columns: var(--names) minmax(0, 1fr);
  align-items: center;
  min-height: 22px;

  & + & {
    border-top: 1px solid ${FAINT};
  }
`;

export const Name = styled.div`
  display: flex;
  align-items: center;
  gap: 0 4px;
  min-width: 0;
  padding-right: 8px;
  white-space: nowrap;

  > :not(:first-child) {
    flex: none;
  }

  @media screen and (max-width: 640px) {
    flex-wrap: wrap;
  }
`;

export const Tag = styled.span`
  padding: 0 4px;
  border: 1px solid currentColor;
  border-radius: 4px;
  font-size: 10px;
  line-height: 14px;
`;

export const Track = styled.div`
  position: relative;
  align-self: stretch;

  > * {
    position: absolute;
  }
`;

export const Backdrop = styled(Track)`
  position: absolute;
  inset: 0 0 0 var(--names);

  > * {
    top: 0;
    bottom: 0;
  }

  > i {
    border-left: 1px solid ${FAINT};
  }

  > div {
    background: repeating-linear-gradient(120deg, ${FAINT} 0 1px, transparent 1px 6px);
  }
`;

export const Label = styled.span`
  top: 3px;
  font-size: 11px;
  white-space: nowrap;
  font-variant-numeric: tabular-nums;
`;

/** Each kind has a shape of its own, so that colour is never the only sign. */
const SHAPES: Record<Mark['kind'], ReturnType<typeof css>> = {
  alert: css`
    border-radius: 1px;
    background: ${THREAT};
  `,
  'lead-up': css`
    background: ${LEAD_UP};
    clip-path: polygon(50% 0, 100% 100%, 0 100%);
  `,
  response: css`
    border-radius: 50%;
    background: ${RESPONSE};
  `,
  unfinished: css`
    border: 2px solid ${RESPONSE};
    border-radius: 50%;
  `,
};

export const Shape = styled.span<{ $kind: Mark['kind'] }>`
  display: inline-block;
  box-sizing: border-box;
  min-width: 10px;
  height: 10px;
  ${({ $kind }) => SHAPES[$kind]}

  ${Track} > & {
    top: calc(50% - 5px);
    margin-left: -5px;
  }
`;

export const Legend = styled.figcaption`
  display: flex;
  flex-wrap: wrap;
  gap: 2px 14px;
  margin-top: 6px;

  > span {
    display: inline-flex;
    align-items: center;
    gap: 5px;
  }
`;
