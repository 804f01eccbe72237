import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { ingestSource, type IngestSource } from '@redoubt/shared-contracts/ingest';
import { Option, type Command } from 'commander';
import { codeOf, reasonOf } from '../../core/startup-error';
import { addCounts, noCounts } from '../../intake/shipped-logs/counts';
import { Unreadable } from '../../intake/shipped-logs/reading/formats';
import { keyFileOption, keyFrom, keyOption, type KeyOptions } from '../command-line/api-key';
import { serverAddress, serverOption } from '../command-line/server-address';
import { clearProgress, describeCounts, printSummary, warn, withProgress } from './report';
import { sendFile, type Sending } from './send-file';
import { createSender, type Send } from './sender';

interface Options extends KeyOptions {
  server: string;
  source?: IngestSource;
}

const EXIT = { refused: 1, rejected: 2 };
const FILE_FAULTS = new Map([
  ['ENOENT', 'There is no such file.'],
  ['EISDIR', 'This is a folder. Name the files in it.'],
  ['EACCES', 'This user may not read it.'],
]);
const ENDING = `
It exits with ${EXIT.refused} if a file could not be sent, and with ${EXIT.rejected} if some events were rejected.
Sending a file again is safe.`;

/** Says whether all of it was read. */
async function sendNamed(file: string, send: Send, sending: Sending): Promise<boolean> {
  const name = file === '-' ? 'standard input' : file;
  try {
    const size = file === '-' ? 0 : (await stat(file)).size;
    const bytes = file === '-' ? process.stdin : createReadStream(file);
    await sendFile(withProgress(bytes, { name, size, counts: sending.counts }), send, sending);
    printSummary(name, sending);
    return true;
  } catch (error) {
    if (sending.counts.accepted) printSummary(name, sending);
    clearProgress();
    if (!(error instanceof Unreadable || codeOf(error))) throw error;
    warn(`redoubt: ${name}: ${FILE_FAULTS.get(codeOf(error) ?? '') ?? reasonOf(error)}`);
    return false;
  }
}

async function ingest(files: string[], options: Options): Promise<void> {
  // Left to itself, V8 lets garbage take a hundred megabytes more over a long file.
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=30');
  const send = createSender(
    serverAddress(options.server),
    await keyFrom(options, 'ingest', 'Downloads'),
    warn,
  );
  const total = noCounts();
  let unread = 0;
  for (const file of files) {
    const sending = { source: options.source, counts: noCounts() };
    if (!(await sendNamed(file, send, sending))) unread += 1;
    addCounts(total, sending.counts);
  }
  if (files.length > 1) {
    console.log(`${files.length - unread} of ${files.length} files: ${describeCounts(total)}`);
  }
  if (unread || total.rejected) process.exitCode = unread ? EXIT.refused : EXIT.rejected;
}

export function addIngestCommand(program: Command): void {
  program
    .command('ingest')
    .description('send saved Sysmon, Wazuh or Falco logs to a server')
    .argument('<file...>', 'JSON or XML, plain or gzipped, oldest first; - for standard input')
    .addOption(serverOption())
    .addOption(keyOption('ingest'))
    .addOption(keyFileOption())
    .addOption(
      new Option('--source <name>', "otherwise that of each file's first event").choices(
        ingestSource.options,
      ),
    )
    .addHelpText('after', ENDING)
    .action(ingest);
}
