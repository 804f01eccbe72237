/** What the tests of the Windows installer do to a scratch Windows, and look for in it. */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import AdmZip from 'adm-zip';
import { WINDOWS_NODE, type Wine } from '../../../tooling/wine';

export const PROGRAM_FOLDER = 'C:\\Program Files\\Redoubt Agent';
export const STATE_FOLDER = 'C:\\ProgramData\\Redoubt Agent';
/** Where the zip is unpacked. */
export const UNPACKED = 'C:\\rmm\\a package';

/** The Windows Node, laid out as the Node project's zip is. Returns the file's path. */
export function nodeZipIn(folder: string) {
  const zip = new AdmZip();
  const stored = 0;
  zip.addFile('node-win-x64/node.exe', fs.readFileSync(WINDOWS_NODE)).header.method = stored;
  zip.addFile('node-win-x64/LICENSE', Buffer.from("Node's licence"));
  const file = join(folder, 'node-win-x64.zip');
  zip.writeZip(file);
  return file;
}

export async function unpackDownload(wine: Wine, url: string) {
  const zip = Buffer.from(await (await fetch(url)).arrayBuffer());
  new AdmZip(zip).extractAllTo(wine.pathOf(UNPACKED));
  return zip;
}

/** As an RMM does it: cmd runs the line from a batch file, which is gone afterwards. */
export async function runLine(wine: Wine, line: string, cwd = 'C:') {
  const folder = fs.mkdtempSync(wine.pathOf('C:\\tools\\line-'));
  fs.writeFileSync(join(folder, 'line.cmd'), `@echo off\r\n${line}\r\nexit %errorlevel%\r\n`);
  const script = `C:\\tools\\${folder.split('/').at(-1)}\\line.cmd`;
  return wine
    .run(['cmd', '/c', script], { cwd })
    .finally(() => fs.rmSync(folder, { recursive: true }));
}

/** Every file and folder on C:, by its path from there. */
export function everyPath(wine: Wine) {
  // Node's own listing follows links, and a profile has one that leads back to the prefix.
  const words = [wine.pathOf('C:'), '-mindepth', '1', '-printf', '%P\\0'];
  return execFileSync('find', words, { encoding: 'utf8' }).split('\0').filter(Boolean);
}

/** The registry as Wine saves it. It is up to date only after `shutDown`. */
const hivesOf = (wine: Wine) =>
  ['system.reg', 'user.reg', 'userdef.reg'].map((name) => join(wine.prefix, name));

export function registryLines(wine: Wine, pattern: RegExp) {
  return hivesOf(wine).flatMap((hive) =>
    fs
      .readFileSync(hive, 'utf8')
      .split('\n')
      .filter((line) => pattern.test(line)),
  );
}

/** The files and hives that hold the text, in UTF-8, in UTF-16, or as the bytes of a binary value. */
export function filesHolding(wine: Wine, text: string) {
  const forms = [Buffer.from(text), Buffer.from(text, 'utf16le')];
  const files = everyPath(wine)
    .map((path) => join(wine.pathOf('C:'), path))
    .filter((file) => fs.lstatSync(file).isFile());
  const hasBytes = (hive: string) => {
    const digits = fs.readFileSync(hive, 'utf8').replace(/,(\\\n +)?/g, '');
    return forms.some((form) => digits.includes(form.toString('hex')));
  };
  const hasText = (file: string) => {
    const content = fs.readFileSync(file);
    return forms.some((form) => content.includes(form));
  };
  return [...[...files, ...hivesOf(wine)].filter(hasText), ...hivesOf(wine).filter(hasBytes)];
}
