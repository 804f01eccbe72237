import { NAMES_WRITERS_ETW } from '@redoubt/shared-contracts/agent-protocol';
import { WINDOWS, WINDOWS_NO_COPIES } from '@redoubt/shared-contracts/windows';
import { enrollAgent, introduction } from './agent';
import type { TestServer } from './harness';

export const NO_ETW = { cause: 'ETW named no writer.', cure: 'Run redoubt-agent self-test.' };

/** Enrols a Windows agent that speaks the protocol. Without ETW it only alerts, and says why. */
export async function windowsAgent(
  server: TestServer,
  organizationId: string,
  hostname: string,
  { etw = true } = {},
) {
  const { host, capabilities } = introduction(hostname);
  return enrollAgent(await server.key(organizationId, 'enroll'), hostname, {
    host: { ...host, platform: WINDOWS, system: 'Windows 11 Pro' },
    capabilities: etw ? [...capabilities, NAMES_WRITERS_ETW] : capabilities,
    coverage: {
      sensor: etw ? 'etw' : 'folder-watch',
      folders: ['C:\\Users'],
      problems: etw ? [] : [NO_ETW],
    },
    copies: {
      state: 'unavailable',
      used_bytes: 0,
      held_bytes: 0,
      budget_bytes: 0,
      problem: WINDOWS_NO_COPIES,
    },
  });
}
