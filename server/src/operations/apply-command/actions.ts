import { writeFile } from 'node:fs/promises';
import type {
  ConfigurationDocument,
  ConfigurationPlan,
  PlanBody,
} from '@redoubt/shared-contracts/configuration';
import { CONFIGURATION_LIMITS } from '@redoubt/shared-contracts/limits';
import { stringify } from 'yaml';
import { printable } from '../../core/escape';
import { codeOf, reasonOf, StartupError } from '../../core/startup-error';
import { MINUTE } from '../../core/time';
import { counted } from '../../triage/wording';
import { ApiClient } from '../command-line/api-client';
import { keyFrom, type KeyOptions } from '../command-line/api-key';
import { ask } from '../command-line/ask';
import { readConfigurationFile, secretsFor, type Mistake } from './file';
import { describePlan } from './report';

export const EXIT = { failed: 1, drift: 2 };

/** The largest plan takes minutes on a busy machine. */
const TIMEOUT = 30 * MINUTE;

interface Connection extends KeyOptions {
  server: string;
}

interface ApplyOptions extends Connection {
  yes?: boolean;
  check?: boolean;
  prune?: boolean;
  pruneCustomers?: boolean;
}

interface ExportOptions extends Connection {
  format?: 'yaml' | 'json';
  force?: boolean;
}

async function connect(options: Connection): Promise<ApiClient> {
  return new ApiClient(options.server, await keyFrom(options, 'manage', 'API Keys'), TIMEOUT);
}

function reportMistakes(path: string, mistakes: Mistake[]): void {
  const name = path === '-' ? 'standard input' : path;
  // A mistake in an anchor is found once for each use.
  const lines = new Set(
    mistakes
      .toSorted((one, other) => one.line - other.line)
      .map(({ line, message }) => printable(`${name}:${line}: ${message}`)),
  );
  const more = mistakes.length >= CONFIGURATION_LIMITS.problems ? ', and there may be more' : '';
  console.error(
    [...lines, `${counted(lines.size, 'mistake')}${more}. Nothing was changed.`].join('\n'),
  );
  process.exitCode = EXIT.failed;
}

async function isConfirmed(): Promise<boolean> {
  const answer = await ask('Answer (yes to apply this plan)', {
    otherwise: 'Nothing was changed. Add --yes to apply the plan',
  });
  return /^y(es)?$/i.test(answer.trim());
}

async function carryOut(api: ApiClient, body: PlanBody, plan_id: string): Promise<string> {
  const unknown = 'The plan may have been applied all the same. Run this again with --check to see';
  const answer = await api.send<{ changes: number }>(
    'POST',
    '/configuration/apply',
    { ...body, plan_id },
    unknown,
  );
  if (answer.success) return `Applied ${counted(answer.data.changes, 'change')}.`;

  const cause = answer.message.replace(/\.$/, '');
  if (answer.code === 'partly_applied')
    throw new StartupError(cause, 'Apply the file again for the rest');
  // Only a refusal has a code or a field. A failure may have come as the transaction committed.
  if (answer.code !== 'plan_outdated')
    throw new StartupError(cause, answer.code || answer.field ? 'Nothing was changed' : unknown);
  const now = await api.call<ConfigurationPlan>('POST', '/configuration/plan', body);
  if (now.plan_id && !now.changes.length)
    return 'Someone else has made these changes meanwhile. Nothing is left to change.';
  throw new StartupError(
    `${cause}, so the plan was not applied`,
    'Run this again to see the new plan',
  );
}

export async function applyFile(path: string, options: ApplyOptions): Promise<void> {
  const api = await connect(options);
  const { mistakes, document, locate } = await readConfigurationFile(path);
  if (mistakes.length) return reportMistakes(path, mistakes);

  const body: PlanBody = {
    configuration: document,
    secrets: secretsFor(document, process.env),
    prune: options.prune,
    prune_customers: options.pruneCustomers,
  };
  const { megabytes } = CONFIGURATION_LIMITS;
  if (Buffer.byteLength(JSON.stringify(body)) > megabytes * 2 ** 20)
    throw new StartupError(
      `As JSON the file is larger than ${megabytes} MB`,
      'Divide its customers among several files',
    );
  const plan = await api.call<ConfigurationPlan>('POST', '/configuration/plan', body);
  if (!plan.plan_id) return reportMistakes(path, plan.problems.map(locate));

  console.log(describePlan(plan));
  if (!plan.changes.length) return;
  if (options.check) {
    process.exitCode = EXIT.drift;
  } else if (options.yes || (await isConfirmed())) {
    console.log(await carryOut(api, body, plan.plan_id));
  } else {
    console.error('Nothing was changed.');
    process.exitCode = EXIT.failed;
  }
}

const HEADER =
  "# Channels' URLs and signing secrets are left out. Applying this file keeps those that are stored.\n";

export async function exportFile(path: string | undefined, options: ExportOptions): Promise<void> {
  const document = await (
    await connect(options)
  ).call<ConfigurationDocument>('GET', '/configuration');
  const format = options.format ?? (/\.json$/i.test(path ?? '') ? 'json' : 'yaml');
  const text =
    format === 'json'
      ? `${JSON.stringify(document, null, 2)}\n`
      : HEADER + stringify(document, { lineWidth: 0 });
  if (!path || path === '-') return void process.stdout.write(text);

  await writeFile(path, text, { flag: options.force ? 'w' : 'wx' }).catch((error: unknown) => {
    throw codeOf(error) === 'EEXIST'
      ? new StartupError(`${path} exists`, 'Name another file, or add --force to replace it')
      : new StartupError(`${path} cannot be written (${reasonOf(error)})`, 'Name another file');
  });
}
