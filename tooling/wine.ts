/** A scratch Windows under Wine, for tests. It has the drive C: alone, so it reaches no file outside itself. */
import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from './programs';
import { ROOT } from './workspaces';

/** The Node project's `node.exe`. `.ci/run` puts one here. */
export const WINDOWS_NODE = process.env.WINDOWS_NODE ?? join(ROOT, '.cache/windows-node/node.exe');

/**
 * For `setarch`, and passed on to every child. Wine needs the address 0x7ffe0000, and Debian's build
 * does not reserve it. A program whose heap Linux happens to put there ends without a word.
 */
const FIXED_ADDRESSES = '--addr-no-randomize';

/**
 * No installers of .NET or a browser, no menu entries, and no debugger after a crash. The USB driver
 * crashes in some boots, and reports that in the first program's output.
 */
const DISABLED_PARTS = ['mscoree', 'mshtml', 'winemenubuilder.exe', 'winedbg.exe', 'wineusb.sys'];

/** What this machine lacks for the tests of the Windows agent. */
export function missingForWine(): string[] {
  return [
    ...(findProgram('wine') ? [] : ['Wine']),
    ...(findProgram('x86_64-w64-mingw32-gcc') ? [] : ['mingw-w64']),
    ...(fs.existsSync(WINDOWS_NODE) ? [] : ['a Windows Node']),
    ...(spawnSync('setarch', [FIXED_ADDRESSES, 'true']).status === 0 ? [] : ['a working setarch']),
  ];
}

export interface Ended {
  code: number | null;
  output: string;
}

export interface WindowsProgram {
  /** The Linux process. Windows knows the program by another id. */
  child: ChildProcess;
  /** Both streams so far. */
  output(): string;
  ended: Promise<Ended>;
}

export interface StartOptions {
  env?: Record<string, string>;
  /** A Windows path. */
  cwd?: string;
}

export class Wine {
  /** Where the prefix has the Windows Node. */
  static readonly NODE = 'C:\\tools\\node.exe';

  readonly prefix: string;
  private outputs = 0;

  private constructor(readonly folder: string) {
    this.prefix = join(folder, 'prefix');
  }

  static async create(): Promise<Wine> {
    const wine = new Wine(fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'redoubt-wine-'))));
    fs.mkdirSync(wine.prefix);
    // Without this, everything that runs in the prefix ends a few seconds after its last program.
    await wine.launch('wineserver', ['--persistent'], wine.folder).ended;
    // The first program boots the prefix. `wineboot --init` would add a second service manager.
    const { code, output } = await wine.launch('wine', ['winecfg', '-v', 'win10'], wine.folder)
      .ended;
    if (code !== 0) {
      await wine.close();
      throw new Error(`winecfg exited with ${code}: ${output}`);
    }
    wine.removeWaysOut();
    wine.copyIn(WINDOWS_NODE, Wine.NODE);
    return wine;
  }

  /** Where a path such as `C:\users` lies on this machine. Letter case must match. */
  pathOf(windowsPath: string): string {
    const [drive = '', ...names] = windowsPath.split('\\');
    const root = /^c:$/i.test(drive) ? 'drive_c' : join('dosdevices', drive.toLowerCase());
    return join(this.prefix, root, ...names);
  }

  /** Copies a file, or a folder with all that is in it. */
  copyIn(source: string, windowsPath: string): void {
    fs.cpSync(source, this.pathOf(windowsPath), { recursive: true });
  }

  start(command: string[], { cwd = 'C:', env }: StartOptions = {}): WindowsProgram {
    return this.launch('wine', command, this.pathOf(cwd), env);
  }

  run(command: string[], options?: StartOptions): Promise<Ended> {
    return this.start(command, options).ended;
  }

  /** Ends every program of this prefix, which writes its registry to the disk. The next start is a boot. */
  async shutDown(): Promise<void> {
    await this.launch('wineserver', ['--kill'], this.folder).ended;
    await this.launch('wineserver', ['--wait'], this.folder).ended;
  }

  async close(): Promise<void> {
    await this.shutDown();
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Wine maps this machine's root as Z:, and links a profile's folders to the home folder. */
  private removeWaysOut(): void {
    fs.rmSync(join(this.prefix, 'dosdevices/z:'));
    replaceLinks(this.pathOf('C:\\users'));
  }

  /** A Windows Node cannot use a Linux pipe, so its streams are files. */
  private launch(
    program: string,
    words: string[],
    cwd: string,
    env: Record<string, string> = {},
  ): WindowsProgram {
    const file = join(this.folder, `output-${++this.outputs}.txt`);
    const descriptor = fs.openSync(file, 'a');
    const child = spawn('setarch', [FIXED_ADDRESSES, program, ...words], {
      cwd,
      stdio: ['ignore', descriptor, descriptor],
      env: {
        PATH: process.env.PATH,
        LANG: 'C.UTF-8',
        HOME: this.folder,
        WINEPREFIX: this.prefix,
        WINEDEBUG: '-all',
        WINEDLLOVERRIDES: `${DISABLED_PARTS.join()}=`,
        ...env,
      },
    });
    fs.closeSync(descriptor);
    const output = (): string => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');
    const ended = once(child, 'exit').then(([code]) => ({
      code: code as number | null,
      output: output(),
    }));
    return { child, output, ended };
  }
}

/** With empty folders. */
function replaceLinks(folder: string): void {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) replaceLinks(path);
    if (!entry.isSymbolicLink()) continue;
    fs.unlinkSync(path);
    fs.mkdirSync(path);
  }
}
