import type {
  FeedDestination,
  FeedDestinationBody,
  FeedDestinationKind,
} from '@redoubt/shared-contracts/feed-destinations';
import { TextField, useApi, useForm, useOrganization } from '@redoubt/shared-ui';
import {
  CheckboxField,
  FieldPair,
  FormDialog,
  SelectField,
  TextAreaField,
  useChange,
  useSharedEdit,
} from '@redoubt/shared-ui/workbench';
import type { ReactElement } from 'react';
import {
  describeDestination,
  DESTINATIONS,
  KINDS,
  NEW_DESTINATION,
  ofItsKind,
  toBody,
  valuesOf,
} from './destination-values';

const KIND_CHOICES = (Object.keys(KINDS) as FeedDestinationKind[]).map((value) => ({
  value,
  label: KINDS[value],
}));
const PEM = { rows: 2, placeholder: '-----BEGIN CERTIFICATE-----' };

interface DestinationDialogProps {
  destination?: FeedDestination;
  onClose: () => void;
}

export function DestinationDialog({ destination, onClose }: DestinationDialogProps): ReactElement {
  const { name, organization_type } = useOrganization();
  const isProvider = organization_type === 'mssp';
  const [api, change] = [useApi(), useChange('notification')];
  const save = (body: FeedDestinationBody): Promise<FeedDestination> =>
    change({ method: 'PUT', path: DESTINATIONS, body, quiet: true });
  const edit = useSharedEdit({
    row: destination,
    valuesOf,
    describe: describeDestination,
    async reload(row) {
      const all = await api({ path: DESTINATIONS, quiet: true });
      return all.find(({ entity_id }) => entity_id === row.entity_id);
    },
    update: (changed, { entity_id, revision }) => save({ ...toBody(changed), entity_id, revision }),
    create: (values) => save(toBody(values)),
  });
  const form = useForm({
    initial: destination
      ? valuesOf(destination)
      : { ...NEW_DESTINATION, all_customers: isProvider },
    validate: ({ kind, address, token }) => ({
      address: !address.trim() && 'Enter the address.',
      token: kind === 'splunk_hec' && !destination && !token.trim() && 'Enter the token.',
    }),
    onSubmit: (values) => edit.save(ofItsKind(values)).then(onClose),
  });
  const { kind } = form.values;
  const isSplunk = kind === 'splunk_hec';

  return (
    <FormDialog
      title={destination ? `Change ${destination.label}` : 'Add a destination'}
      form={form}
      submitLabel="Save"
      onClose={onClose}
    >
      {edit.notice}
      <FieldPair>
        <SelectField
          {...form.field('kind')}
          label="Kind"
          options={KIND_CHOICES}
          disabled={Boolean(destination)}
        />
        <TextField
          {...form.field('label')}
          label="Name"
          placeholder={isSplunk ? 'Splunk' : 'Syslog'}
        />
      </FieldPair>
      <TextField
        {...form.field('address')}
        label="Address"
        placeholder={isSplunk ? 'https://splunk.example.com:8088' : 'logs.example.com:6514'}
        autoComplete="off"
      />
      {isSplunk && (
        <FieldPair>
          <TextField
            {...form.field('token')}
            label="Token"
            type="password"
            autoComplete="new-password"
            hint={
              destination &&
              'Leave it empty to keep it, unless the address or the CA certificate changes.'
            }
          />
          <TextField {...form.field('index')} label="Index" placeholder="The token's default" />
        </FieldPair>
      )}
      <TextAreaField
        {...form.field('ca_certificate')}
        {...PEM}
        label="CA certificate"
        hint="Only if the receiver's certificate is from a private authority."
      />
      {!isSplunk && (
        <FieldPair>
          <TextAreaField
            {...form.field('client_certificate')}
            rows={PEM.rows}
            label="Client certificate"
            hint="Only if the receiver asks for one."
          />
          <TextAreaField
            {...form.field('client_key')}
            rows={PEM.rows}
            label="Client key"
            hint={
              destination?.client_certificate
                ? 'Leave it empty to keep it.'
                : 'It is not shown again.'
            }
          />
        </FieldPair>
      )}
      {isProvider && (
        <CheckboxField {...form.field('all_customers')} label={`For all customers of ${name}`} />
      )}
      {!destination && (
        <CheckboxField
          {...form.field('from_start')}
          label="Also send the earlier events that are kept"
        />
      )}
    </FormDialog>
  );
}
