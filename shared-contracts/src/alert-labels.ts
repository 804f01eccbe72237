/** What people call an alert's host and program. No schemas here, so the console may import it. */
import type { Verdict } from './alerts';

/** The name that a host was given in the console, or else its own. */
export function hostLabel(row: { hostname: string; agent_name?: string | null }): string {
  return row.agent_name ?? row.hostname;
}

/** A script is shown under its own name, not its interpreter's. */
export function programLabel(row: { process_name: string; script_name?: string | null }): string {
  return row.script_name ?? row.process_name;
}

/** A file server's client: "alice at 192.0.2.7", or the address alone. */
export function clientName({ address, user }: { address: string; user?: string }): string {
  return user ? `${user} at ${address}` : address;
}

export const VERDICT_LABELS: Record<Verdict, string> = {
  true_positive: 'True positive',
  false_positive: 'False positive',
  benign: 'Benign',
  test: 'Test',
};
