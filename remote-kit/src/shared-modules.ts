import type { moduleFederationPlugin } from '@module-federation/sdk';

type Shared = Record<string, moduleFederationPlugin.SharedConfig>;

/** In the shell's first load. The icon package is absent on purpose: sharing it ships every icon. */
const EAGER = [
  'react',
  'react/jsx-runtime',
  'react-redux',
  '@reduxjs/toolkit',
  'styled-components',
  '@griffel/react',
  '@redoubt/shared-ui',
];

/** Fetched with the first screen that needs it, which keeps it out of the sign-in page. */
const LAZY = ['@redoubt/shared-ui/workbench'];

export const SHARED_MODULES = [...EAGER, ...LAZY];

function share(settings: (name: string) => moduleFederationPlugin.SharedConfig): Shared {
  // A version mismatch would only warn here, so versions are checked by `findIncompatibility` instead.
  const common = { singleton: true, requiredVersion: false } as const;
  return Object.fromEntries(SHARED_MODULES.map((name) => [name, { ...common, ...settings(name) }]));
}

export const providedByShell = share((name) => ({ eager: EAGER.includes(name) }));

/** Remotes carry no copy of their own to fall back on. */
export const consumedFromShell = share(() => ({ import: false }));

export function packageOf(module: string): string {
  return module.split('/', module.startsWith('@') ? 2 : 1).join('/');
}
