import type { RestoreReport } from '@redoubt/shared-contracts/copies';
import type { DamageReport } from '@redoubt/shared-contracts/damage-report';
import type { StoppedClients } from '../clients/stopped-clients';
import { Claims } from '../copies/claims';
import { CopyKeeper } from '../copies/copy-keeper';
import { ReportOutbox } from '../restore/report-outbox';
import { RestoreRunner } from '../restore/restore-runner';
import type { Platform } from '../platform/platform';
import type { Sensors } from '../sensor/sensors';
import type { PrivateFolder } from '../state/private-folder';
import type { Pipeline } from './pipeline';

export interface CopyParts {
  keeper: CopyKeeper;
  claims: Claims;
  restoreRunner: RestoreRunner;
  /** To be called every few seconds. */
  checkCopies: () => void;
}

interface Options {
  stateDir: PrivateFolder;
  /** These need the copies' parts in turn, and so are built later. */
  parts: () => { sensors: Sensors; pipeline: Pipeline; stoppedClients: StoppedClients };
  onStatusChange: () => void;
  onDamage: (report: DamageReport) => void;
  onRestore: (report: RestoreReport) => void;
}

/** Builds what keeps files and restores them. */
export function assembleCopies(
  platform: Pick<Platform, 'guard'> & ConstructorParameters<typeof RestoreRunner>[0],
  { stateDir, parts, onStatusChange, onDamage, onRestore }: Options,
): CopyParts {
  const keeper = new CopyKeeper(platform.guard, {
    stateDir,
    isScanning: () => parts().sensors.folders.watchingSince === Infinity,
    processOf: (pid) => parts().sensors.processOf(pid),
    judge: (pids) => {
      const { sensors, pipeline, stoppedClients } = parts();
      sensors.folders.inspectNow();
      for (const pid of pids) if (sensors.processOf(pid)) stoppedClients.check(pid);
      return pipeline.isSuspicious;
    },
    checksNewWriters: () => parts().stoppedClients.isActive,
    onStatusChange,
  });
  const outbox = new ReportOutbox(stateDir);
  const claims = new Claims(stateDir, keeper, (report) => {
    // The server takes a restore to have undone all the damage that was reported before it.
    outbox.takeAll(onRestore);
    onDamage(report);
  });
  const restoreRunner = new RestoreRunner(platform, {
    stateDir,
    catchUp: () => {
      const { sensors, pipeline } = parts();
      sensors.folders.inspectNow();
      pipeline.flushDamage();
      return claims.settled();
    },
    onReport: onRestore,
  });
  const checkCopies = (): void => {
    claims.check();
    outbox.takeAll(onRestore);
  };
  return { keeper, claims, restoreRunner, checkCopies };
}
