import { withinVariants } from '@redoubt/detection';
import type { RestoreReport } from '@redoubt/shared-contracts/copies';
import type { DamageReport } from '@redoubt/shared-contracts/damage-report';
import { variant, type Finding } from '@redoubt/shared-contracts/findings';
import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { assembleClients, type ClientParts } from '../clients/assemble';
import type { Claims } from '../copies/claims';
import { DecoyMaintainer } from '../decoys/decoy-maintainer';
import { Decoys } from '../decoys/decoys';
import { DrillRunner } from '../drill/drill-runner';
import { DrillTracker } from '../drill/drill-tracker';
import type { Platform } from '../platform/platform';
import { Enforcer } from '../response/enforcer';
import { Responder } from '../response/responder';
import { RestoreRecognizer } from '../restore/restore-lock';
import type { RestoreRunner } from '../restore/restore-runner';
import { ScriptGuard } from '../scripts/script-guard';
import { Sensors } from '../sensor/sensors';
import type { StateFolder } from '../state/state-folder';
import { say } from '../terminal';
import { assembleCopies, type CopyParts } from './assemble-copies';
import { CoverageReporter } from './coverage-reporter';
import { damageSourceOf } from './damage-source';
import { findingLine } from './finding-line';
import { Pipeline } from './pipeline';
import { Protection, type ProtectionOptions, type ProtectionParts } from './protection';

export type ProtectionPlatform = Pick<
  Platform,
  | 'fileSensor'
  | 'fileServers'
  | 'fileSystem'
  | 'guard'
  | 'restoreTarget'
  | 'processes'
  | 'processControl'
  | 'host'
  | 'tools'
>;

export interface AssemblyOptions extends Omit<ProtectionOptions, 'onMaintenance' | 'onCheck'> {
  state: StateFolder;
  onFinding(finding: Finding): void;
  onDamage(report: DamageReport): void;
  onRestore(report: RestoreReport): void;
}

/** All that the agent does on its host, with or without a server. */
export interface LocalParts extends ProtectionParts, ClientParts {
  protection: Protection;
  drillRunner: DrillRunner;
  drillTracker: DrillTracker;
  claims: Claims;
  restoreRunner: RestoreRunner;
}

/** Builds the parts and connects them: sensors to the pipeline, and its detections to the response. */
export function assembleProtection(
  platform: ProtectionPlatform,
  options: AssemblyOptions,
): LocalParts {
  const { processes, fileSystem } = platform;
  const { state, chosenFolders, organizationName, onStatusChange } = options;

  const responder = new Responder(platform, state.folder, () => void onStatusChange());
  const enforcer = new Enforcer(platform, responder, chosenFolders !== undefined);
  const { keeper, claims, restoreRunner, checkCopies }: CopyParts = assembleCopies(platform, {
    stateDir: state.folder,
    parts: () => ({ sensors, pipeline, stoppedClients: clients.stoppedClients }),
    onStatusChange: () => {
      coverage.updateStatusFile();
      void onStatusChange();
    },
    onDamage: (damage) => {
      options.onDamage(damage);
      drillTracker.recordCopies(damage);
    },
    onRestore: (restored) => options.onRestore(restored),
  });
  const restores = new RestoreRecognizer(state.folder);
  const drillTracker = new DrillTracker(processes, state.folder, () => keeper.isKeeping);
  const decoys = new Decoys(fileSystem, state.folder);

  const marked = (events: FileEvent[]): FileEvent[] =>
    events.flatMap((event) => {
      const drilled = drillTracker.mark(event);
      if (drilled) return drilled;
      const seen = decoys.mark(event);
      if (!seen || !restores.isRestore(seen)) return seen ?? [];
      pipeline.observeRestored(seen);
      return [];
    });
  const report = (finding: Finding): void => {
    options.onFinding(finding);
    say(findingLine(finding));
    drillTracker.record('detected', finding);
    claims.noteFinding(finding);
  };

  const sensors: Sensors = new Sensors(platform, {
    stateDir: state.path,
    onFolder: (path, device) => keeper.folders.add(path, device),
    isGuarded: () => keeper.isKeeping,
    onFileEvents: (events) => pipeline.observe(marked(events)),
    onUnscoredWrite: (event) => pipeline.observeUnscored(marked([event])),
    onHostEvent: (event) => pipeline.observe([event]),
    // `status` must not wait for the next periodic check.
    onFoldersChange: () => coverage.updateStatusFile(),
  });
  enforcer.onlyAlerts = () => sensors.onlyAlerts;
  const coverage: CoverageReporter = new CoverageReporter({
    sensors,
    statusFile: state.statusFile,
    organizationName,
    decoyCount: () => decoys.count,
    copies: () => keeper.status,
  });
  const scripts = new ScriptGuard(
    platform,
    sensors.launches,
    responder,
    report,
    () => keeper.guardPid,
  );
  const pipeline: Pipeline = new Pipeline(processes, {
    namesWriters: sensors.namesWriters,
    isAllowed: (process) => variant.options.some((each) => enforcer.isAllowed(process, each)),
    onDetection: (detection) => {
      const wanted = withinVariants(detection, enforcer.policy?.variants);
      if (wanted) report(enforcer.respond(wanted));
      return wanted !== undefined;
    },
    damageSource: damageSourceOf(processes, sensors.folders, () =>
      coverage.current().problems.filter((problem) => sensors.isLossOfCoverage(problem)),
    ),
    onDamage: (damage) => claims.submit(damage),
    onAttackChange: (change) => claims.noteChange(change),
  });

  const clients: ClientParts = assembleClients({
    processes,
    sessions: sensors.sessions,
    enforcer,
    responder,
    stateDir: state.folder,
    onChange: () => void onStatusChange(),
    report,
    followDamage: (detection) => pipeline.followDamage(detection),
  });

  const decoyMaintainer = new DecoyMaintainer(decoys, sensors.folders);
  const drillRunner = new DrillRunner(platform, state.folder, () => coverage.current().folders);
  const parts = { keeper, sensors, pipeline, enforcer, responder, scripts, coverage, ...clients };
  const protection = new Protection(parts, {
    chosenFolders,
    organizationName,
    onStatusChange,
    onCheck: checkCopies,
    onMaintenance: (policy) => decoyMaintainer.refresh(policy?.decoys ?? false),
  });
  return { ...parts, protection, drillRunner, drillTracker, claims, restoreRunner };
}
