import type { IdentityProvider } from '@redoubt/shared-contracts/identity';

/** Its revision keeps a first save from replacing a provider that someone else has just set up. */
export const NONE = { revision: 0 } as const;

export type Stored = IdentityProvider | typeof NONE;

export type Settings = Pick<
  IdentityProvider,
  'label' | 'issuer' | 'client_id' | 'domains' | 'required'
> & {
  client_secret: string;
};

export function settingsOf(stored: Stored, organizationName: string): Settings {
  const blank = {
    label: organizationName,
    issuer: '',
    client_id: '',
    domains: [],
    required: false,
  };
  const { label, issuer, client_id, domains, required } = 'issuer' in stored ? stored : blank;
  return { label, issuer, client_id, client_secret: '', domains, required };
}

export function asTyped(settings: Settings): Omit<Settings, 'domains'> & { domains: string } {
  return { ...settings, domains: settings.domains.join(', ') };
}

export function describe({
  label,
  issuer,
  client_id,
  domains,
  required,
}: Settings): Record<string, string> {
  return {
    Issuer: issuer,
    'Client id': client_id,
    'Email domains': domains.join(', '),
    'Name on the button': label,
    'Require single sign-on': required ? 'Yes' : 'No',
  };
}
