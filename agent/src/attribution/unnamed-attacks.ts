import type { Detection, Evidence } from '@redoubt/detection';
import type { FindingProcess } from '@redoubt/shared-contracts/findings';

/** An alert without a process waits so long for one, which an analyst needs to stop the attack. */
const MAX_WAIT_MS = 1500;
const MAX_ATTACKS = 100;

interface Attack {
  id: string | undefined;
  since: number;
  process?: FindingProcess;
  waiting: Detection[];
}

/**
 * The rules name a process from the files that raised the alert. A writer that is found by its
 * handles is often seen only at a later file, and this puts it on the attack's findings.
 */
export class UnnamedAttacks {
  /** The latest in each watched folder. */
  private readonly attacks = new Map<string, Attack>();

  constructor(private readonly isAllowed: (process: FindingProcess) => boolean) {}

  get hasWaiting(): boolean {
    return [...this.attacks.values()].some(({ waiting }) => waiting.length > 0);
  }

  /** For evidence that an alert has counted. An allowed program's name would suppress another's attack. */
  note({ folder, process, drill }: Evidence): void {
    const attack = folder === undefined ? undefined : this.attacks.get(folder);
    if (!attack || attack.process || drill !== undefined) return;
    if (process?.attribution === 'probable' && !this.isAllowed(process)) attack.process = process;
  }

  /** The detections to report now, of these and of those that wait. */
  due(detections: Detection[], mayWait = true): Detection[] {
    const now = performance.now();
    const due: Detection[] = [];
    for (const detection of detections) {
      const { level, process, folder, attack_id: id } = detection;
      if (level !== 'alert' || process.attribution !== 'unknown' || folder === undefined) {
        due.push(detection);
        continue;
      }
      let attack = this.attacks.get(folder);
      if (!attack || attack.id !== id) {
        if (attack) due.push(...released(attack));
        this.attacks.set(folder, (attack = { id, since: now, waiting: [] }));
      }
      attack.waiting.push(detection);
    }
    for (const [folder, attack] of this.attacks) {
      if (mayWait && !attack.process && now - attack.since < MAX_WAIT_MS) continue;
      due.push(...released(attack));
      if (this.attacks.size > MAX_ATTACKS) this.attacks.delete(folder);
    }
    return due;
  }
}

function released({ waiting, process }: Attack): Detection[] {
  return waiting.splice(0).map((detection) => (process ? { ...detection, process } : detection));
}
