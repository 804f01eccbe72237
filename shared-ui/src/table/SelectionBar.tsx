import { Button, tokens } from '@fluentui/react-components';
import type { ReactNode } from 'react';
import { styled } from 'styled-components';
import { Row } from '../layout/primitives';
import { formatCount } from '../text/numbers';

const Bar = styled(Row)`
  padding: ${tokens.spacingVerticalXS} ${tokens.spacingHorizontalM};
  border-radius: ${tokens.borderRadiusLarge};
  background: ${tokens.colorBrandBackground2};
`;

interface SelectionBarProps {
  selection: { items: readonly unknown[]; clear: () => void };
  children: ReactNode;
}

/** What can be done to the selected rows. It goes below the table, so that no row moves when it appears. */
export function SelectionBar({ selection, children }: SelectionBarProps): ReactNode {
  if (selection.items.length === 0) return null;
  return (
    <Bar role="group" aria-label="Selection">
      <strong role="status">{formatCount(selection.items.length)} selected</strong>
      {children}
      <Button
        size="small"
        appearance="subtle"
        style={{ marginLeft: 'auto' }}
        onClick={selection.clear}
      >
        Clear the selection
      </Button>
    </Bar>
  );
}
