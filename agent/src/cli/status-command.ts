import { scriptFile } from '@redoubt/detection';
import type { CopiesStatus } from '@redoubt/shared-contracts/copies';
import type { Command } from 'commander';
import { FOLDER_WATCH } from '../platform/file-sensor';
import type { Platform } from '../platform/platform';
import { problemLine } from '../protection/coverage-log';
import { Responder, type SuspendedProcess } from '../response/responder';
import { countSpooled } from '../spool/spool';
import { PrivateFolder } from '../state/private-folder';
import type { RunningAgent } from '../state/running';
import { SPOOLS_FOLDER } from '../state/state-folder';
import { counted, say } from '../terminal';
import { runningAgents } from './find-agent';

interface Status extends RunningAgent {
  suspended: SuspendedProcess[];
  waiting_reports: number;
}

type StatusPlatform = Pick<Platform, 'processes' | 'processControl' | 'secrets'>;

export function addStatusCommand(program: Command, platform: StatusPlatform): void {
  program
    .command('status')
    .description('show what the running agent watches, and what it has suspended')
    .option('--state-dir <dir>', "the agent's state folder (default: this user's running agents)")
    .option('--json', 'print a JSON array, with one entry for each agent')
    .action(({ stateDir, json }: { stateDir?: string; json?: boolean }) => {
      const statuses = runningAgents(platform, stateDir).map((agent) => statusOf(platform, agent));
      if (json) process.stdout.write(`${JSON.stringify(statuses, null, 2)}\n`);
      else
        statuses.flatMap((status, n) => [...(n > 0 ? [''] : []), ...linesOf(status)]).forEach(say);
    });
}

function statusOf(platform: StatusPlatform, agent: RunningAgent): Status {
  const stateDir = new PrivateFolder(platform.secrets, agent.state_dir);
  const suspended = new Responder(platform, stateDir, () => undefined).suspended();
  const waiting_reports =
    countSpooled(stateDir.pathOf(SPOOLS_FOLDER)) + (agent.unsaved_reports ?? 0);
  return { ...agent, suspended, waiting_reports };
}

function linesOf({
  pid,
  state_dir,
  folders,
  protection,
  suspended,
  waiting_reports,
  server_problem,
  starting,
}: Status): string[] {
  const row = (label: string, text: string): string => `${label.padEnd(14)}${text}`;
  const heading = [row('Agent', `running as process ${pid}`), row('State folder', state_dir)];
  if (server_problem || !starting) heading.push(row('Server', server_problem ?? 'in contact'));
  if (!folders || !protection)
    return [...heading, row('Watching', 'nothing yet: it is still starting')];

  const { organization, sensor, file_count, decoy_count, copies, problems } = protection;
  const namesWriters = sensor !== FOLDER_WATCH;
  const mode = (alertOnly: boolean): string =>
    alertOnly || !namesWriters ? 'alert only' : 'alert and suspend';
  return [
    ...heading,
    row('Organization', organization),
    row(
      'Sensor',
      namesWriters
        ? `${sensor}, which names the process behind each write`
        : 'folder watching, which only guesses the process and suspends nothing',
    ),
    row('Watching', `${folders.join(', ') || 'nothing'} (${counted(file_count, 'file')})`),
    row('Ransomware', mode(protection.alert_only_mode)),
    row('Wipers', mode(protection.wiper_alert_only_mode)),
    row('Sensitivity', protection.sensitivity),
    row('Decoys', decoy_count > 0 ? counted(decoy_count, 'file') : 'none'),
    row('Copies', copiesLine(copies)),
    row(
      'Reports',
      waiting_reports > 0 ? `${waiting_reports} waiting for the server` : 'all delivered',
    ),
    ...(suspended.length === 0 ? [row('Suspended', 'nothing')] : []),
    ...suspended.map((each) =>
      row(
        'Suspended',
        `${scriptFile(each) ?? each.name} (process ${each.pid}) since ${each.suspended_at}`,
      ),
    ),
    ...(problems.length === 0 ? [row('Coverage', 'complete')] : problems.map(problemLine)),
  ];
}

function copiesLine(copies: CopiesStatus | undefined): string {
  if (!copies || copies.state === 'off') return 'off';
  const { state, used_bytes, budget_bytes, problem } = copies;
  const megabytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20);
  const use =
    state === 'on' ? `on, ${megabytes(used_bytes)} of ${megabytes(budget_bytes)} MB` : state;
  return problem ? `${use}. ${problem.cause} ${problem.cure}` : use;
}
