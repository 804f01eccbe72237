/** What the installer puts in the program folder. */
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../../../failure';
import { AGENT_VERSION } from '../../../manifest';
import { CURRENT, NEXT } from '../../version-folders';
import { retryWhileBusy } from '../busy-file';
import { UNINSTALL_SCRIPT } from '../installed-apps';
import { PROGRAM_FOLDER, SERVICE_FOLDER, VERSIONS_FOLDER } from '../locations';
import { programIn, versions } from '../version-folders';

/** The unpacked zip, or the installed version, that this process runs from. */
export const OWN_FOLDER = dirname(__dirname);

export const SERVICE_COMMAND = `${programIn(SERVICE_FOLDER)
  .map((path) => `"${path}"`)
  .join(' ')} service`;

export const AGENT_SCRIPT = join(PROGRAM_FOLDER, 'redoubt-agent.cmd');

const SCRIPTS = {
  [AGENT_SCRIPT]: String.raw`@echo off
setlocal
set /p version=<"%~dp0versions\current"
"%~dp0versions\%version%\node\node.exe" "%~dp0versions\%version%\agent\redoubt-agent.cjs" %*
exit /b %errorlevel%
`,
  // A running program cannot be deleted, so this removes the last files. It is one block, which cmd reads whole before the file goes.
  [UNINSTALL_SCRIPT]: String.raw`@echo off
cd /d "%SystemRoot%"
(
  "%~dp0service\node\node.exe" "%~dp0service\agent\redoubt-agent.cjs" uninstall
  if errorlevel 1 exit 1
  rmdir /s /q "%~dp0."
  if exist "%~dp0." echo Cannot remove "%~dp0". Close what uses it, and delete it.
  if exist "%~dp0." exit 1
  exit 0
)
`,
};

/** A program that has just ended may hold its files for a moment longer. */
export function removeTree(path: string): void {
  fs.rmSync(path, { recursive: true, force: true, maxRetries: 8 });
}

function copyOwnProgram(destination: string): void {
  for (const part of ['node', 'agent']) {
    fs.mkdirSync(join(destination, part), { recursive: true });
    for (const name of fs.readdirSync(join(OWN_FOLDER, part))) {
      fs.copyFileSync(join(OWN_FOLDER, part, name), join(destination, part, name));
      versions.sync(join(destination, part, name));
    }
  }
}

/** Copies of this program beside the installed ones, which go on running. */
export class StagedProgram {
  private readonly service = `${SERVICE_FOLDER}-new`;
  private version: string | undefined;

  copy(): void {
    fs.mkdirSync(VERSIONS_FOLDER, { recursive: true });
    this.version = fs.mkdtempSync(join(PROGRAM_FOLDER, `${AGENT_VERSION}-`));
    removeTree(this.service);
    for (const folder of [this.version, this.service]) copyOwnProgram(folder);
  }

  /** The service must have stopped. */
  putInPlace(): void {
    const { version } = this;
    if (!version) return;
    const name = basename(version);
    removeTree(SERVICE_FOLDER);
    retryWhileBusy(() => fs.renameSync(this.service, SERVICE_FOLDER));
    retryWhileBusy(() => fs.renameSync(version, join(VERSIONS_FOLDER, name)));
    const next = join(VERSIONS_FOLDER, NEXT);
    fs.rmSync(next, { force: true });
    versions.makePointer(next, name);
    versions.movePointer(next, join(VERSIONS_FOLDER, CURRENT));
    for (const other of fs.readdirSync(VERSIONS_FOLDER)) {
      const path = join(VERSIONS_FOLDER, other);
      if (![CURRENT, name].includes(other) && path !== OWN_FOLDER) attempt(() => removeTree(path));
    }
  }

  discard(): void {
    for (const folder of [this.version, this.service])
      if (folder) attempt(() => removeTree(folder));
  }
}

/** cmd reads a script as it goes, so one that is there, and may be running, is not written again. */
export function writeScripts(): void {
  for (const [path, text] of Object.entries(SCRIPTS)) {
    const content = text.replaceAll('\n', '\r\n');
    if (attempt(() => fs.readFileSync(path, 'utf8')) !== content) fs.writeFileSync(path, content);
  }
}

export function hasProgram(folder: string): boolean {
  return programIn(folder).every((path) => fs.existsSync(path));
}

export function hasScripts(): boolean {
  return Object.keys(SCRIPTS).every((path) => fs.existsSync(path));
}
