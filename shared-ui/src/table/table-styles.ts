import { makeStyles, tokens } from '@fluentui/react-components';

/** The least that a row takes, in pixels. */
export const ROW_HEIGHTS = { comfortable: 32, compact: 26 };

export const useTableStyles = makeStyles({
  header: {
    position: 'sticky',
    top: 0,
    zIndex: 1,
    backgroundColor: tokens.colorNeutralBackground2,
    boxShadow: `inset 0 -1px ${tokens.colorNeutralStroke2}`,
  },
  headerCell: {
    fontSize: tokens.fontSizeBase200,
    fontWeight: tokens.fontWeightSemibold,
    color: tokens.colorNeutralForeground2,
    whiteSpace: 'nowrap',
  },
  headerEnd: { '> *': { justifyContent: 'flex-end' } },
  row: {
    borderBottom: `1px solid ${tokens.colorNeutralStroke3}`,
    color: tokens.colorNeutralForeground1,
    ':hover': { backgroundColor: tokens.colorSubtleBackgroundHover },
    ':active': { backgroundColor: tokens.colorSubtleBackgroundPressed },
    // Also after j or k, which the browser does not count as moving the focus by keyboard.
    ':focus': { outline: `2px solid ${tokens.colorBrandStroke1}`, outlineOffset: '-2px' },
  },
  bare: { padding: '0 0 0 4px', textOverflow: 'clip' },
  expansion: { padding: '4px 12px 8px 40px', backgroundColor: tokens.colorNeutralBackground2 },
  opens: { cursor: 'pointer' },
  open: {
    backgroundColor: tokens.colorBrandBackground2,
    boxShadow: `inset 3px 0 ${tokens.colorBrandStroke1}`,
    ':hover': { backgroundColor: tokens.colorBrandBackground2 },
  },
  faded: { color: tokens.colorNeutralForeground3, fontStyle: 'italic' },
  cell: {
    padding: `0 ${tokens.spacingHorizontalS}`,
    verticalAlign: 'middle',
    // With `hidden`, each cell would be a scroller, and take far longer to paint.
    overflow: 'clip',
    textOverflow: 'ellipsis',
    whiteSpace: 'nowrap',
  },
  comfortable: { height: `${ROW_HEIGHTS.comfortable}px` },
  compact: { height: `${ROW_HEIGHTS.compact}px`, fontSize: tokens.fontSizeBase200 },
  end: { textAlign: 'end', fontVariantNumeric: 'tabular-nums' },
});
