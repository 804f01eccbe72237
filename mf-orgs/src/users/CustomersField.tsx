import type { OrganizationSummary } from '@redoubt/shared-contracts/organizations';
import {
  Caption,
  Row,
  Stack,
  TextButton,
  TextField,
  tokens,
  type FieldControl,
} from '@redoubt/shared-ui';
import { Checkbox, fold, formatCount, plural, SelectField } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { styled } from 'styled-components';
import { limitInWords, type CustomerLimit } from './customers';

const MAX_LISTED = 50;
const MAX_NAMED = 5;

const REACHES = [
  { value: 'all', label: 'All customers', description: 'Also those that you take on later.' },
  {
    value: 'chosen',
    label: 'Only chosen customers',
    description: "Besides these, they reach the provider's own hosts.",
  },
] as const;

const Choices = styled.div`
  display: flex;
  flex-direction: column;
  height: 10rem;
  overflow-y: auto;
  overflow-wrap: anywhere;
  border: 1px solid ${tokens.colorNeutralStroke2};
  border-radius: ${tokens.borderRadiusMedium};
`;

interface PickerProps {
  customers: OrganizationSummary[];
  value: string[];
  onChange: (value: string[]) => void;
}

function CustomerPicker({ customers, value, onChange }: PickerProps): ReactElement {
  // The chosen come first as of the last search, so that no row moves under the pointer.
  const [search, setSearch] = useState({ text: '', first: new Set(value) });
  const chosen = new Set(value);
  const matches = customers
    .filter(({ name }) => fold(name).includes(fold(search.text.trim())))
    .sort(
      (one, other) =>
        Number(search.first.has(other.entity_id)) - Number(search.first.has(one.entity_id)),
    );
  const unchosen = matches.map(({ entity_id }) => entity_id).filter((id) => !chosen.has(id));
  const toggle = (id: string): void =>
    onChange(chosen.has(id) ? value.filter((each) => each !== id) : [...value, id]);

  return (
    <Stack $gap="small">
      <TextField
        name="customer_search"
        type="search"
        label="Find customers"
        autoComplete="off"
        value={search.text}
        error={undefined}
        onChange={(text) => setSearch({ text, first: chosen })}
        onBlur={() => undefined}
      />
      <Choices role="group" aria-label="Chosen customers">
        {matches.slice(0, MAX_LISTED).map(({ entity_id, name }) => (
          <Checkbox
            key={entity_id}
            label={name}
            checked={chosen.has(entity_id)}
            onChange={() => toggle(entity_id)}
          />
        ))}
        <Caption style={{ padding: tokens.spacingVerticalS }}>
          {matches.length === 0 && 'No customer was found.'}
          {matches.length > MAX_LISTED &&
            `Type to find one of ${formatCount(matches.length - MAX_LISTED)} more.`}
        </Caption>
      </Choices>
      <Row style={{ columnGap: tokens.spacingHorizontalL }}>
        <TextButton
          type="button"
          disabled={!unchosen.length}
          onClick={() => onChange([...value, ...unchosen])}
        >
          Choose{' '}
          {search.text.trim()
            ? plural(matches.length, 'match', 'matches')
            : `all ${formatCount(matches.length)}`}
        </TextButton>
        <TextButton type="button" disabled={!value.length} onClick={() => onChange([])}>
          Clear
        </TextButton>
      </Row>
      <Caption role="status">
        {value.length
          ? `${formatCount(value.length)} of ${formatCount(customers.length)} chosen: ${limitInWords(value, customers, MAX_NAMED)}`
          : 'None is chosen, so they reach no customer.'}
      </Caption>
    </Stack>
  );
}

type CustomersFieldProps = FieldControl<CustomerLimit> & Pick<PickerProps, 'customers'>;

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
      {value && <CustomerPicker customers={customers} value={value} onChange={onChange} />}
    </>
  );
}
