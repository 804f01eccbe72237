import { Button, Checkbox } from '@fluentui/react-components';
import { ChevronDownRegular } from '@fluentui/react-icons/svg/chevron-down';
import { ChevronRightRegular } from '@fluentui/react-icons/svg/chevron-right';
import type { SelectionControl } from '../list/use-selection';
import type { Column } from './columns';

export type Ticks<Row> = Pick<SelectionControl<Row>, 'has' | 'set'> & { items: readonly unknown[] };

const INDICATOR = { style: { margin: 4 } };

export function selectionColumn<Row extends { entity_id: string }>(
  selection: Ticks<Row>,
  rows: readonly Row[],
  nameOf: (row: Row) => string,
): Column<Row> {
  const ticked = rows.filter((row) => selection.has(row.entity_id)).length;
  return {
    id: 'selected',
    header: 'Selected',
    width: 32,
    bare: true,
    heading: (
      <Checkbox
        aria-label="Select the rows of this page"
        indicator={INDICATOR}
        checked={ticked > 0 && (ticked === rows.length || 'mixed')}
        onChange={() => selection.set(rows, ticked < rows.length)}
      />
    ),
    cell: (row) => (
      <Checkbox
        aria-label={`Select ${nameOf(row)}`}
        indicator={INDICATOR}
        checked={selection.has(row.entity_id)}
        onChange={(_event, { checked }) => selection.set([row], checked === true)}
      />
    ),
  };
}

export function expansionColumn<Row>(
  isExpanded: (row: Row) => boolean,
  toggle: (row: Row) => void,
  nameOf: (row: Row) => string,
): Column<Row> {
  return {
    id: 'expanded',
    header: 'Expand',
    width: 28,
    bare: true,
    unlabelled: true,
    optional: 1.5,
    cell: (row) => (
      <Button
        appearance="transparent"
        size="small"
        aria-label={`Expand ${nameOf(row)}`}
        aria-expanded={isExpanded(row)}
        icon={isExpanded(row) ? <ChevronDownRegular /> : <ChevronRightRegular />}
        onClick={() => toggle(row)}
      />
    ),
  };
}
