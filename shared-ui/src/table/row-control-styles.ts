/** Each row has these controls, and Fluent's own take several times as long to render. They look the same. */
import { makeResetStyles, tokens } from '@fluentui/react-components';

const control = {
  boxSizing: 'border-box',
  width: '24px',
  height: '24px',
  margin: 0,
  padding: 0,
  border: 0,
  borderRadius: tokens.borderRadiusMedium,
  verticalAlign: 'middle',
  background: 'none',
  cursor: 'pointer',
  ':focus-visible': { outline: `2px solid ${tokens.colorStrokeFocus2}`, outlineOffset: '-2px' },
} as const;

export const useCheckboxStyle = makeResetStyles({
  ...control,
  appearance: 'none',
  '::before': {
    content: '""',
    display: 'block',
    boxSizing: 'border-box',
    height: '16px',
    margin: '4px',
    border: `1px solid ${tokens.colorNeutralStrokeAccessible}`,
    borderRadius: tokens.borderRadiusSmall,
  },
  // Only when checked, since each positioned element is painted as a layer of its own.
  ':checked': { position: 'relative' },
  ':checked::before': {
    border: `1px solid ${tokens.colorCompoundBrandBackground}`,
    background: tokens.colorCompoundBrandBackground,
  },
  ':checked::after': {
    content: '""',
    position: 'absolute',
    inset: '7px 10px 9px 9px',
    border: `solid ${tokens.colorNeutralForegroundInverted}`,
    borderWidth: '0 1.5px 1.5px 0',
    rotate: '45deg',
  },
});

export const useExpanderStyle = makeResetStyles({
  ...control,
  fontSize: '20px',
  color: tokens.colorNeutralForeground2,
  ':hover': { color: tokens.colorNeutralForeground2BrandHover },
  '> svg': { display: 'block', margin: 'auto' },
});
