import { DismissRegular } from '@fluentui/react-icons/svg/dismiss';
import { useCustomerFilter } from '@redoubt/shared-screens/data';
import { Button, Row, Stack, type FieldControl } from '@redoubt/shared-ui';
import { SelectField } from '@redoubt/shared-ui/workbench';
import type { ReactNode } from 'react';

/** Any number of customers, added one at a time, since a provider may have hundreds. */
export function CustomerChoice({
  value: chosen,
  onChange,
  ...field
}: FieldControl<string[]>): ReactNode {
  const filter = useCustomerFilter();
  if (filter.type !== 'select') return null;
  const isChosen = ({ value }: { value: string }): boolean => chosen.includes(value);
  return (
    <Stack $gap="small">
      <SelectField
        {...field}
        label="Customers"
        value=""
        options={[
          { value: '', label: chosen.length ? 'Add another…' : 'All customers' },
          ...filter.options.filter((option) => !isChosen(option)),
        ]}
        onChange={(id) => id && onChange([...chosen, id])}
      />
      {chosen.length > 0 && (
        <Row>
          {filter.options.filter(isChosen).map(({ value, label }) => (
            <Button
              key={value}
              size="small"
              icon={<DismissRegular />}
              iconPosition="after"
              aria-label={`Take off ${label}`}
              onClick={() => onChange(chosen.filter((id) => id !== value))}
            >
              {label}
            </Button>
          ))}
        </Row>
      )}
    </Stack>
  );
}
