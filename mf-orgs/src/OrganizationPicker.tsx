import { Caption, Row, Stack, TextButton, TextField, tokens } from '@redoubt/shared-ui';
import { Checkbox, fold, formatCount, plural } from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import { styled } from 'styled-components';
import { namesInWords, type NamedOrganization } from './organization-names';

const MAX_LISTED = 50;
const MAX_NAMED = 5;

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
  organizations: NamedOrganization[];
  /** What the screen calls one. */
  noun: 'customer' | 'organization';
  /** What choosing none means. */
  whenNone: string;
  value: string[];
  onChange: (value: string[]) => void;
}

/** Chooses among hundreds of organizations. */
export function OrganizationPicker({
  organizations,
  noun,
  whenNone,
  value,
  onChange,
}: PickerProps): ReactElement {
  // The chosen come first as of the last search, so that no row moves under the pointer.
  const [search, setSearch] = useState({ text: '', first: new Set(value) });
  const chosen = new Set(value);
  const matches = organizations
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
        name={`${noun}_search`}
        type="search"
        label={`Find ${noun}s`}
        autoComplete="off"
        value={search.text}
        error={undefined}
        onChange={(text) => setSearch({ text, first: chosen })}
        onBlur={() => undefined}
      />
      <Choices role="group" aria-label={`Chosen ${noun}s`}>
        {matches.slice(0, MAX_LISTED).map(({ entity_id, name }) => (
          <Checkbox
            key={entity_id}
            label={name}
            checked={chosen.has(entity_id)}
            onChange={() => toggle(entity_id)}
          />
        ))}
        <Caption style={{ padding: tokens.spacingVerticalS }}>
          {matches.length === 0 && `No ${noun} was found.`}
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
          ? `${formatCount(value.length)} of ${formatCount(organizations.length)} chosen: ${namesInWords(value, organizations, MAX_NAMED)}`
          : whenNone}
      </Caption>
    </Stack>
  );
}
