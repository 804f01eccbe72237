import type { Agent } from '@redoubt/shared-contracts/agents';
import { plural } from '@redoubt/shared-ui/workbench';

const NOTABLE_SKEW_MS = 60_000;

export interface AgentProblem {
  cause: string;
  cure: string;
}

/** What keeps an agent's reports from being complete and right. */
export function problemsOf({ coverage, clock_skew_ms, dropped_reports }: Agent): AgentProblem[] {
  const problems = (coverage?.problems ?? []).map(({ cause, cure }) => ({ cause, cure }));
  if (dropped_reports > 0) {
    problems.push({
      cause: `It has had to drop ${plural(dropped_reports, 'report')}.`,
      cure: 'Check its link to the server, and the space in its state folder.',
    });
  }
  if (Math.abs(clock_skew_ms) >= NOTABLE_SKEW_MS) {
    const minutes = plural(Math.round(Math.abs(clock_skew_ms) / 60_000), 'minute');
    problems.push({
      cause: `Its clock is ${minutes} ${clock_skew_ms > 0 ? 'ahead' : 'behind'}.`,
      cure: "Turn on time synchronization there. Alerts are ordered by the server's clock meanwhile.",
    });
  }
  return problems;
}

export function modeOf({ alert_only_mode }: Agent): string {
  return alert_only_mode ? 'Alert only' : 'Protect';
}
