import type { moduleFederationPlugin } from '@module-federation/sdk';

type Shared = Record<string, moduleFederationPlugin.SharedConfig>;

/** In the shell's first load. The icon package is absent on purpose: sharing it ships every icon. */
const AT_ONCE = [
  'react',
  'react/jsx-runtime',
  'react-redux',
  '@reduxjs/toolkit',
  'styled-components',
  '@griffel/react',
  '@redoubt/shared-ui',
];

/** Fetched with the first screen that needs it, which keeps it out of the sign-in page. */
const ON_DEMAND = ['@redoubt/shared-ui/workbench'];

function share(settings: (name: string) => moduleFederationPlugin.SharedConfig): Shared {
  // A version mismatch would only warn here, so the shell checks the contract range instead.
  const common = { singleton: true, requiredVersion: false } as const;
  return Object.fromEntries(
    [...AT_ONCE, ...ON_DEMAND].map((name) => [name, { ...common, ...settings(name) }]),
  );
}

export const suppliedByShell = share((name) => ({ eager: AT_ONCE.includes(name) }));

/** Remotes carry no copy of their own to fall back on. */
export const takenFromShell = share(() => ({ import: false }));
