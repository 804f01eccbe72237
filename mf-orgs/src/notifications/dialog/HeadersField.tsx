import { CHANNEL_LIMITS } from '@redoubt/shared-contracts/limits';
import { PasswordField, TextField } from '@redoubt/shared-ui';
import { FieldPair } from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import type { ChannelForm, TypedHeader } from './channel-form';
import { inRow, RowsField } from './RowsField';

export function HeadersField({ form }: { form: ChannelForm }): ReactElement {
  const field = form.field('headers');
  const hasRoom = field.value.length < CHANNEL_LIMITS.headers;
  return (
    <RowsField<TypedHeader>
      {...field}
      label="Secret headers"
      hint={
        field.value.some(({ isStored }) => isStored)
          ? 'A stored value is not shown. Leave it empty to keep it, or type a new one.'
          : "Such as Authorization, with the receiver's token. Their values are not shown again."
      }
      noun="header"
      blank={hasRoom ? { name: '', value: '', isStored: false } : undefined}
    >
      {({ name, value, isStored }, change, number) => (
        <FieldPair style={{ flex: 1, gap: 4 }}>
          <TextField
            {...inRow(name, (typed) => change({ name: typed }))}
            label={`Name of header ${number}`}
            placeholder="Name"
            readOnly={isStored}
            autoComplete="off"
          />
          <PasswordField
            {...inRow(value, (typed) => change({ value: typed }))}
            label={`Value of header ${number}`}
            placeholder={isStored ? 'Kept as it is' : 'Value'}
            autoComplete="new-password"
          />
        </FieldPair>
      )}
    </RowsField>
  );
}
