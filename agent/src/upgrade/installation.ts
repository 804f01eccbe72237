/**
 * The installer's `lib/redoubt-agent`: a folder for each version, the link `current` to the one that
 * is started, and the link `next` to one that is on trial. One rename makes an upgrade final, so
 * after a power cut `current` names a whole agent.
 */
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../failure';

const CURRENT = 'current';
const NEXT = 'next';

/** Within a version's folder, as within an archive. */
export const PARTS = {
  node: 'node/node',
  program: 'agent/redoubt-agent.cjs',
  supervisor: 'agent/supervise.sh',
} as const;

export class Installation {
  constructor(
    readonly path: string,
    /** The name of the folder that this process runs from. */
    readonly ownFolder: string,
    readonly supervisorPid: number,
  ) {}

  /** Undefined unless supervise.sh started this process. */
  static ofThisProcess(): Installation | undefined {
    const { REDOUBT_AGENT_LIB: given, REDOUBT_AGENT_SUPERVISOR: supervisor } = process.env;
    const lib = given && attempt(() => fs.realpathSync(given));
    const own = dirname(dirname(__filename));
    return dirname(own) === lib
      ? new Installation(lib, basename(own), Number(supervisor))
      : undefined;
  }

  get isOnTrial(): boolean {
    return this.targetOf(NEXT) === this.ownFolder;
  }

  /** Where the host's Node is used, the installer has put a link to it in that place. */
  get hasOwnNode(): boolean {
    return !!attempt(() => fs.lstatSync(this.pathOf(this.ownFolder, PARTS.node)).isFile());
  }

  pathOf(folder: string, part = ''): string {
    return join(this.path, folder, part);
  }

  makeFolder(version: string): string {
    return basename(fs.mkdtempSync(this.pathOf(`${version}-`)));
  }

  /** The folder's files must be on the disk before any link to them is. */
  setNext(folder: string): void {
    const path = this.pathOf(folder);
    for (const name of ['', ...fs.readdirSync(path, { recursive: true, encoding: 'utf8' })]) {
      if (!fs.lstatSync(join(path, name)).isSymbolicLink()) sync(join(path, name));
    }
    fs.symlinkSync(folder, this.pathOf(NEXT));
    sync(this.path);
  }

  makeNextCurrent(): void {
    fs.renameSync(this.pathOf(NEXT), this.pathOf(CURRENT));
    attempt(() => sync(this.path));
  }

  /** Removes what an upgrade has left: the version before it, or the one that failed. */
  removeOthers(): void {
    const kept = [CURRENT, this.targetOf(CURRENT), this.ownFolder];
    for (const name of attempt(() => fs.readdirSync(this.path)) ?? []) {
      if (!kept.includes(name)) attempt(() => fs.rmSync(this.pathOf(name), { recursive: true }));
    }
  }

  private targetOf(link: string): string | undefined {
    return attempt(() => fs.readlinkSync(this.pathOf(link)));
  }
}

function sync(path: string): void {
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
