import { useDeferredValue, useLayoutEffect, useState, type RefObject } from 'react';
import { usePreferences } from '../preferences';
import { ROW_HEIGHTS } from './table-styles';

/**
 * The rows to render. A table that has rows from the start, as on a return to its screen, first draws
 * those that fit in `scroller`, and the rest right after.
 */
export function useRowsInSightFirst<Row>(
  rows: readonly Row[],
  scroller: RefObject<HTMLElement | null>,
): readonly Row[] {
  const { density } = usePreferences();
  const [height, setHeight] = useState(0);
  useLayoutEffect(() => setHeight(scroller.current?.clientHeight ?? 0), [scroller]);
  const isFirstDrawing = useDeferredValue(height) !== height;
  // The header is at least as high as a row, which makes up for rounding down.
  return isFirstDrawing ? rows.slice(0, Math.floor(height / ROW_HEIGHTS[density])) : rows;
}
