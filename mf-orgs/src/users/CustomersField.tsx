import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import type { FieldControl } from '@redoubt/shared-ui';
import { SelectField } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { OrganizationPicker } from '../OrganizationPicker';
import type { CustomerLimit } from './customers';

const REACHES = [
  { value: 'all', label: 'All customers', description: 'Also those that you take on later.' },
  {
    value: 'chosen',
    label: 'Only chosen customers',
    description: "Besides these, they reach the provider's own hosts.",
  },
] as const;

type CustomersFieldProps = FieldControl<CustomerLimit> & { customers: OrganizationSummary[] };

/** Which of a provider's customers an analyst or viewer reaches. */
export function CustomersField({
  customers,
  value,
  onChange,
  ...field
}: CustomersFieldProps): ReactElement {
  // Kept while "All customers" is selected, so that looking at it loses no choice.
  const [lastChosen, setLastChosen] = useState<string[]>([]);
  function changeReach(reach: 'all' | 'chosen'): void {
    if (value) setLastChosen(value);
    onChange(reach === 'all' ? null : lastChosen);
  }
  return (
    <>
      <SelectField
        {...field}
        label="Customers"
        options={REACHES}
        value={value ? 'chosen' : 'all'}
        onChange={changeReach}
      />
      {value && (
        <OrganizationPicker
          organizations={customers}
          noun="customer"
          whenNone="None is chosen, so they reach no customer."
          value={value}
          onChange={onChange}
        />
      )}
    </>
  );
}
