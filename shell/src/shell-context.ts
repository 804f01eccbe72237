import type { Host } from '@redoubt/shared-contracts/host';
import { createContext, useContext, useSyncExternalStore } from 'react';
import { useSelector } from 'react-redux';
import type { Shell } from './shell';
import type { ShellState } from './state';

export const ShellContext = createContext<Shell | null>(null);

export function useShell(): Shell {
  const shell = useContext(ShellContext);
  if (!shell) throw new Error('This component must be inside the shell.');
  return shell;
}

export const useShellSelector = useSelector.withTypes<ShellState>();

export function useCurrentHost(): Host {
  const { store, hosts } = useShell();
  return useSyncExternalStore((listener) => store.subscribe(listener), hosts.current);
}
