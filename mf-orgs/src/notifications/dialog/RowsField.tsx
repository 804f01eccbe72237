import { AddRegular } from '@fluentui/react-icons/svg/add';
import { DismissRegular } from '@fluentui/react-icons/svg/dismiss';
import { Button, Caption, Row, Stack, tokens, type FieldControl } from '@redoubt/shared-ui';
import { IconButton } from '@redoubt/shared-ui/workbench';
import { useEffect, useId, useRef, type ReactElement, type ReactNode } from 'react';
import { styled } from 'styled-components';

const Group = styled(Stack).attrs({ as: 'fieldset', $gap: 'small' })`
  margin: 0;
  padding: 0;
  border: 0;
  outline: none;

  legend {
    padding: 0;
  }
`;

/** A row reads without its fields' labels, which stay for screen readers. */
const Line = styled(Row)`
  position: relative;
  align-items: start;

  label {
    position: absolute;
    clip-path: inset(50%);
    width: 1px;
    height: 1px;
    overflow: hidden;
  }

  input {
    width: 100%;
  }
`;

const Problem = styled(Caption)`
  color: ${tokens.colorPaletteRedForeground1};
`;

interface RowsFieldProps<Item> extends Pick<FieldControl<Item[]>, 'value' | 'error' | 'onChange'> {
  label: string;
  hint: string;
  /** "step", for "Add a step" and "Remove step 2". */
  noun: string;
  /** Absent when no more can be added. */
  blank?: Omit<Item, 'key'>;
  children: (item: Item, change: (changes: Partial<Item>) => void, number: number) => ReactNode;
}

/** A short list whose rows are added, edited and removed in place. */
export function RowsField<Item extends { key: number }>(props: RowsFieldProps<Item>): ReactElement {
  const { label, hint, noun, blank, value, error, onChange, children } = props;
  const notes = useId();
  const group = useRef<HTMLDivElement>(null);
  const shown = useRef(value.length);
  // The button that was pressed may be gone, and the keyboard would start again at the dialog's top.
  useEffect(() => {
    const added = group.current?.querySelector<HTMLElement>('[data-last] input');
    if (value.length > shown.current) added?.focus();
    else if (value.length < shown.current) group.current?.focus();
    shown.current = value.length;
  }, [value.length]);

  const add = (): void =>
    onChange([
      ...value,
      { ...blank, key: Math.max(0, ...value.map(({ key }) => key)) + 1 } as Item,
    ]);
  return (
    <Group ref={group} tabIndex={-1} aria-invalid={Boolean(error)} aria-describedby={notes}>
      <legend>{label}</legend>
      <Caption id={notes}>{hint}</Caption>
      {value.map((item, index) => (
        <Line key={item.key} $nowrap data-last={index === value.length - 1 || undefined}>
          {children(
            item,
            (changes) =>
              onChange(value.map((each) => (each === item ? { ...each, ...changes } : each))),
            index + 1,
          )}
          <IconButton
            label={`Remove ${noun} ${index + 1}`}
            icon={<DismissRegular />}
            onClick={() => onChange(value.filter((each) => each !== item))}
          />
        </Line>
      ))}
      {error && <Problem role="alert">{error}</Problem>}
      {blank && (
        <Row>
          <Button size="small" icon={<AddRegular />} onClick={add}>
            Add a {noun}
          </Button>
        </Row>
      )}
    </Group>
  );
}

/** For a field in a row. Its problems are shown below the list. */
export function inRow(value: string, onChange: (value: string) => void): FieldControl<string> {
  return { name: '', value, error: undefined, onChange, onBlur: () => undefined };
}
