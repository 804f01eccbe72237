import type { Command } from 'commander';
import type { FileSensor } from './file-sensor';
import type { FileServers } from './file-servers';
import type { FileSystem } from './file-system';
import type { Firewall } from './firewall';
import type { Guard } from './guard';
import type { HostInfo } from './host-info';
import type { ProcessControl, ProcessInspector } from './processes';
import type { RestoreTarget } from './restore-target';
import type { SecretStore } from './secret-store';
import type { SelfCheck } from './self-check';
import type { Service } from './service';
import type { Tools } from './tools';
import type { VersionFolders } from './version-folders';

/** All that differs between operating systems. Only `main.ts` chooses the implementation. */
export interface Platform {
  fileSensor: FileSensor;
  fileServers: FileServers;
  fileSystem: FileSystem;
  guard: Guard;
  restoreTarget: RestoreTarget;
  processes: ProcessInspector;
  processControl: ProcessControl;
  firewall: Firewall;
  service: Service;
  secrets: SecretStore;
  host: HostInfo;
  tools: Tools;
  /** What `self-test` checks on this system, besides what it checks on any. */
  selfChecks: SelfCheck[];
  versions: VersionFolders;
  /** For a system on which the agent is its own installer. */
  addSetupCommands?: (program: Command) => void;
}
