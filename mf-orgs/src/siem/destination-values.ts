import type {
  FeedDestination,
  FeedDestinationBody,
  FeedDestinationKind,
} from '@redoubt/shared-contracts/feed-destinations';

export const DESTINATIONS = '/organization/feed-destinations';

export const KINDS: Record<FeedDestinationKind, string> = {
  splunk_hec: 'Splunk HEC',
  syslog_tls: 'Syslog over TLS',
};

export type DestinationValues = Required<
  Omit<FeedDestinationBody, 'entity_id' | 'revision' | 'enabled'>
>;

export const NEW_DESTINATION: DestinationValues = {
  kind: 'splunk_hec',
  label: '',
  address: '',
  all_customers: false,
  index: '',
  ca_certificate: '',
  client_certificate: '',
  token: '',
  client_key: '',
  from_start: false,
};

export function valuesOf(destination: FeedDestination): DestinationValues {
  const { kind, label, address, all_customers, index, ca_certificate, client_certificate } =
    destination;
  return {
    ...NEW_DESTINATION,
    kind,
    label,
    address,
    all_customers,
    index,
    ca_certificate,
    client_certificate,
  };
}

/** Without what was typed for the other kind. */
export function ofItsKind(values: DestinationValues): DestinationValues {
  return values.kind === 'splunk_hec'
    ? { ...values, client_certificate: '', client_key: '' }
    : { ...values, token: '', index: '' };
}

/** An empty secret keeps the stored one. */
export function toBody({
  token,
  client_key,
  ...rest
}: Partial<DestinationValues>): FeedDestinationBody {
  return { ...rest, token: token || undefined, client_key: client_key || undefined };
}

/** For showing what someone else has changed. */
export function describeDestination(destination: FeedDestination): Record<string, string> {
  return {
    Name: destination.label,
    Address: destination.address,
    Index: destination.index,
    'For all customers': destination.all_customers ? 'Yes' : 'No',
    'CA certificate': destination.ca_certificate && 'Its own',
    'Client certificate': destination.client_certificate && 'Its own',
  };
}
