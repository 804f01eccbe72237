import type { ProcessStarted } from '@redoubt/shared-contracts/telemetry';
import { Recent } from '../recent';
import { MAX_QUOTED_CHARACTERS } from '../signals/commands';
import { leadUpRulesOf } from '../signals/lead-up';
import type { Detection } from './report';

/** A script may stop a hundred services. Each rule reports so many different commands in this time. */
const RATE = { commands: 10, perMs: 10 * 60_000 };
const MAX_RULES = 100;

/** Reports each step of a lead-up at once, as a suspicious process. */
export class LeadUps {
  private readonly reported = new Recent<{ at: number; commands: Set<string> }>(
    RATE.perMs,
    MAX_RULES,
  );
  private readonly waiting: Detection[] = [];

  get hasWaiting(): boolean {
    return this.waiting.length > 0;
  }

  observe(event: ProcessStarted): void {
    const { at, process, drill } = event;
    const command = process.command_line || (process.path ?? '');
    const time = new Date(at).toISOString();
    for (const rule of leadUpRulesOf(event)) {
      const recent = this.reported.get(rule.id, at) ?? { at, commands: new Set() };
      const key = `${process.user} ${command}`;
      if (recent.commands.has(key) || recent.commands.size >= RATE.commands) continue;
      recent.commands.add(key);
      this.reported.set(rule.id, recent);
      const description = `${rule.title}: ${command.slice(0, MAX_QUOTED_CHARACTERS)}`;
      this.waiting.push({
        variant: 'ransomware',
        level: 'suspicious',
        severity: 'low',
        rule,
        signals: [{ id: rule.id.replace('lead-up.', ''), description, score: 0 }],
        ambiguous: false,
        drill: drill !== undefined,
        started_at: time,
        ended_at: time,
        process,
        files: [],
        file_count: 0,
        isHelper: false,
      });
    }
  }

  take(): Detection[] {
    return this.waiting.splice(0);
  }
}
