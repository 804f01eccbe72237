/** `redoubt runtime`: the Nodes that go into the agent's self-contained downloads. */
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { RUNTIME_LIMITS, type Runtime } from '@redoubt/shared-contracts/runtimes';
import type { Command } from 'commander';
import { StartupError } from '../../core/startup-error';
import { hasAgent } from '../../fleet/downloads/archives';
import type { NodeFacts } from '../../fleet/runtimes/node-program';
import { exitOnSignal } from '../command-line/process-lifetime';
import { withSignInOptions, type SignInOptions } from '../command-line/sign-in';
import { asTable } from '../command-line/table';
import { readNodeArchive, sha256Of, type NodeArchive } from './read-archive';
import { withRuntimes, type Runtimes } from './runtimes';

const SYSTEMS = { linux: 'Linux', win32: 'Windows', darwin: 'macOS' };

const WHERE = `
It uses the database that REDOUBT_DATA_DIR or DATABASE_URL names. With --server,
or while a server has the embedded database, it signs in as a platform admin.`;

const nameOf = ({ platform, architecture }: NodeFacts): string => `${platform}-${architecture}`;

const describe = ({ platform, architecture, version }: NodeFacts): string =>
  `Node ${version} for ${SYSTEMS[platform]} on ${architecture}`;

function run(command: Command, act: (runtimes: Runtimes) => Promise<void>): Promise<void> {
  const isServerGiven = command.getOptionValueSource('server') === 'cli';
  return withRuntimes({ ...command.opts<SignInOptions>(), isServerGiven }, act);
}

/** A whole line of the published list will do. */
function requireSum(file: string, actual: string, expected: string): void {
  const [sum] = expected.trim().toLowerCase().split(/\s+/);
  if (sum === actual) return;
  throw new StartupError(`The SHA-256 of ${file} is ${actual}, not ${sum}`, 'Download it again');
}

async function upload(runtimes: Runtimes, { content }: NodeArchive): Promise<string> {
  const { partBytes } = RUNTIME_LIMITS;
  const id = randomUUID();
  for (let index = 0; index * partBytes < content.length; index++)
    await runtimes.storePart(
      id,
      index + 1,
      content.subarray(index * partBytes, (index + 1) * partBytes),
    );
  return id;
}

async function add(file: string, { sha256 }: { sha256?: string }, command: Command): Promise<void> {
  exitOnSignal();
  const source = { source_name: basename(file), source_sha256: await sha256Of(file) };
  if (sha256 !== undefined) requireSum(file, source.source_sha256, sha256);
  const archive = await readNodeArchive(file);

  await run(command, async (runtimes) => {
    if ((await runtimes.list()).some((each) => each.source_sha256 === source.source_sha256)) {
      console.log(`${describe(archive)} was added before. Nothing was changed.`);
    } else {
      const { replaced } = await runtimes.add({
        ...source,
        upload_id: await upload(runtimes, archive),
      });
      console.log(
        `Added ${describe(archive)}${replaced ? `, in place of ${replaced.version}` : ''}.`,
      );
    }
  });
  console.log(
    hasAgent(archive)
      ? `The agent's download for ${nameOf(archive)} comes with it.`
      : `There is no agent for ${SYSTEMS[archive.platform]} on ${archive.architecture} yet, so it is stored and no download is offered.`,
  );
  console.log(`SHA-256: ${source.source_sha256}`);
  if (sha256 === undefined)
    console.log(`Compare it with https://nodejs.org/dist/v${archive.version}/SHASUMS256.txt`);
}

function listed(runtimes: Runtime[]): string {
  if (!runtimes.length) return 'No runtime has been added.';
  return asTable([
    ['RUNTIME', 'NODE', 'DOWNLOAD', 'ADDED', 'FILE', 'SHA-256'],
    ...runtimes.map((runtime) => [
      nameOf(runtime),
      runtime.version,
      hasAgent(runtime) ? 'offered' : 'no agent',
      `${runtime.added_at} by ${runtime.added_by}`,
      runtime.source_name,
      runtime.source_sha256,
    ]),
  ]);
}

async function remove(name: string, runtimes: Runtimes): Promise<void> {
  const all = await runtimes.list();
  const runtime = all.find((each) => nameOf(each) === name.toLowerCase());
  if (!runtime) {
    const remedy = all.length
      ? `Choose one of ${all.map(nameOf).join(', ')}`
      : 'None has been added';
    throw new StartupError(`There is no runtime ${name}`, remedy);
  }
  console.log(`Removed ${describe(await runtimes.remove(runtime.entity_id))}.`);
}

export function addRuntimeCommands(program: Command): void {
  const runtime = program
    .command('runtime')
    .description("supply Node for the agent's download for another processor or system");
  const subcommand = (usage: string, description: string): Command =>
    withSignInOptions(runtime.command(usage).description(description).addHelpText('after', WHERE));

  subcommand('add <file>', 'store the Node in an official .tar.xz, .tar.gz or .zip')
    .option('--sha256 <sum>', 'refuse the file unless it has this published sum')
    .action(add);

  subcommand('list', 'show the runtimes that were added')
    .option('--json', 'print JSON')
    .action(({ json }: { json?: boolean }, command: Command) =>
      run(command, async (runtimes) => {
        const all = await runtimes.list();
        console.log(json ? JSON.stringify(all, null, 2) : listed(all));
      }),
    );

  subcommand('remove <runtime>', 'remove one, such as linux-arm64').action(
    (name: string, _options: object, command: Command) =>
      run(command, (runtimes) => remove(name, runtimes)),
  );
}
