import { Failure } from '../failure';
import { isWritable } from '../paths';
import type { RestorePlatform } from '../restore/restore';
import type { PrivateFolder } from '../state/private-folder';
import { say } from '../terminal';
import { runDrill, type DrillKind } from './drill';

/** Runs the drills that the console asks for, inside the agent that must detect them. */
export class DrillRunner {
  private readonly closing = new AbortController();

  constructor(
    private readonly platform: RestorePlatform,
    private readonly stateDir: PrivateFolder,
    private readonly watchedFolders: () => string[],
  ) {}

  /** Where a drill would be held. */
  get folder(): string | undefined {
    return this.watchedFolders().find(isWritable);
  }

  /** Resolves to the drill's closing sentence. */
  async run(kind: DrillKind): Promise<string> {
    const { platform, stateDir, folder } = this;
    if (!folder) throw new Failure('The agent watches no folder that it can write to.');
    const [agent, stop] = [platform.processes.ownIdentity(), this.closing.signal];
    return runDrill(platform, { kind, agent, stateDir, folder, stop, log: say });
  }

  /** Interrupts a drill that is under way, and any later one. */
  close(): void {
    this.closing.abort();
  }
}
