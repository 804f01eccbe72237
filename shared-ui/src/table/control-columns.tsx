import { Checkbox } from '@fluentui/react-components';
import { ChevronDownRegular } from '@fluentui/react-icons/svg/chevron-down';
import { ChevronRightRegular } from '@fluentui/react-icons/svg/chevron-right';
import type { ReactElement } from 'react';
import type { SelectionControl } from '../list/use-selection';
import type { Column } from './columns';
import { useCheckboxStyle, useExpanderStyle } from './row-control-styles';

export type RowSelection<Row> = Pick<SelectionControl<Row>, 'has' | 'set'> & {
  items: readonly unknown[];
};

const INDICATOR = { style: { margin: 4 } };

interface ToggleProps {
  label: string;
  on: boolean;
  onToggle: () => void;
}

function RowCheckbox({ label, on, onToggle }: ToggleProps): ReactElement {
  return (
    <input
      type="checkbox"
      className={useCheckboxStyle()}
      aria-label={label}
      checked={on}
      onChange={onToggle}
    />
  );
}

const CHEVRONS = { open: <ChevronDownRegular />, closed: <ChevronRightRegular /> };

function Expander({ label, on, onToggle }: ToggleProps): ReactElement {
  return (
    <button
      type="button"
      className={useExpanderStyle()}
      aria-label={label}
      aria-expanded={on}
      onClick={onToggle}
    >
      {on ? CHEVRONS.open : CHEVRONS.closed}
    </button>
  );
}

export function selectionColumn<Row extends { entity_id: string }>(
  selection: RowSelection<Row>,
  rows: readonly Row[],
  nameOf: (row: Row) => string,
): Column<Row> {
  const selectedCount = rows.filter((row) => selection.has(row.entity_id)).length;
  return {
    id: 'selected',
    header: 'Selected',
    width: 32,
    bare: true,
    heading: (
      <Checkbox
        aria-label="Select the rows of this page"
        indicator={INDICATOR}
        checked={selectedCount > 0 && (selectedCount === rows.length || 'mixed')}
        onChange={() => selection.set(rows, selectedCount < rows.length)}
      />
    ),
    cell: (row) => (
      <RowCheckbox
        label={`Select ${nameOf(row)}`}
        on={selection.has(row.entity_id)}
        onToggle={() => selection.set([row], !selection.has(row.entity_id))}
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
      <Expander label={`Expand ${nameOf(row)}`} on={isExpanded(row)} onToggle={() => toggle(row)} />
    ),
  };
}
