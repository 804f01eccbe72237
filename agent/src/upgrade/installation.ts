/**
 * Where the installer keeps a folder for each version, the pointer `current` to the one that
 * is started, and the pointer `next` to one that is on trial. One rename makes an upgrade final, so
 * after a power cut `current` names a whole agent.
 */
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../failure';
import { CURRENT, NEXT, PROGRAM_PART, type VersionFolders } from '../platform/version-folders';

export class Installation {
  constructor(
    readonly versions: VersionFolders,
    readonly path: string,
    /** The name of the folder that this process runs from. */
    readonly ownFolder: string,
    readonly supervisorPid: number,
  ) {}

  /** Undefined unless a supervisor started this process. */
  static ofThisProcess(versions: VersionFolders): Installation | undefined {
    const { REDOUBT_AGENT_LIB: given, REDOUBT_AGENT_SUPERVISOR: supervisor } = process.env;
    const lib = given && attempt(() => fs.realpathSync(given));
    const own = dirname(dirname(__filename));
    return dirname(own) === lib
      ? new Installation(versions, lib, basename(own), Number(supervisor))
      : undefined;
  }

  get isOnTrial(): boolean {
    return this.targetOf(NEXT) === this.ownFolder;
  }

  /** Where the host's Node is used, the installer has put a link to it in that place. */
  get hasOwnNode(): boolean {
    return !!attempt(() => fs.lstatSync(this.nodeOf(this.ownFolder)).isFile());
  }

  pathOf(folder: string, part = ''): string {
    return join(this.path, folder, part);
  }

  nodeOf(folder: string): string {
    return this.pathOf(folder, this.versions.nodePart);
  }

  /** The command line that runs a version's agent. */
  commandOf(folder: string, ...words: string[]): [string, ...string[]] {
    return [this.nodeOf(folder), this.pathOf(folder, PROGRAM_PART), ...words];
  }

  makeFolder(version: string): string {
    return basename(fs.mkdtempSync(this.pathOf(`${version}-`)));
  }

  /** The folder's files must be on the disk before any pointer to them is. */
  setNext(folder: string): void {
    const path = this.pathOf(folder);
    for (const name of ['', ...fs.readdirSync(path, { recursive: true, encoding: 'utf8' })]) {
      if (!fs.lstatSync(join(path, name)).isSymbolicLink()) this.versions.sync(join(path, name));
    }
    this.versions.makePointer(this.pathOf(NEXT), folder);
    this.versions.sync(this.path);
  }

  makeNextCurrent(): void {
    this.versions.movePointer(this.pathOf(NEXT), this.pathOf(CURRENT));
    attempt(() => this.versions.sync(this.path));
  }

  /** Removes what an upgrade has left: the version before it, or the one that failed. */
  removeOthers(): void {
    const kept = [CURRENT, this.targetOf(CURRENT), this.ownFolder];
    for (const name of attempt(() => fs.readdirSync(this.path)) ?? []) {
      if (!kept.includes(name)) attempt(() => fs.rmSync(this.pathOf(name), { recursive: true }));
    }
  }

  private targetOf(pointer: string): string | undefined {
    return attempt(() => this.versions.readPointer(this.pathOf(pointer)));
  }
}
