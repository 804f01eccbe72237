/** One attack with as many files as a host names, ten to a folder, and a second one on a tenth of them. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { ReportsAnswer } from '@redoubt/shared-contracts/agent-protocol';
import type { AlertGroup } from '@redoubt/shared-contracts/alerts';
import type { DamageTotals } from '@redoubt/shared-contracts/damage';
import { DAMAGE_REPORT_LIMITS } from '@redoubt/shared-contracts/damage-report';
import { Refused, type Api } from '../../../rig/api';
import { aFinding, type Host } from '../../../rig/hosts';
import { timeOf as cpuMicroseconds } from '../../../scale/cpu-time';
import { download } from '../download';
import { elapsedMs, medianMs } from '../measure';
import type { Limit, Trial } from '../trial';

const FILES = 500_000;
const FILES_PER_FOLDER = 10;
/** That is just under 4 MiB. */
const REPORTS_PER_BATCH = 25;
const MAX_PAGE_MS = 200;
const SCREEN = ['/damage', '/damage/count', '/damage/gaps'];

const folderOf = (file: number): string => `/srv/share/team-${Math.floor(file / FILES_PER_FOLDER)}`;

async function attack(host: Host, program: string, action: string, files: number): Promise<void> {
  const at = new Date().toISOString();
  await host.report([{ ...aFinding(program), attack_id: program, files: [], file_count: 0 }]);
  const perReport = DAMAGE_REPORT_LIMITS.files;
  for (let first = 0; first < files; first += perReport * REPORTS_PER_BATCH) {
    const reports = Array.from({ length: REPORTS_PER_BATCH }, (_, report) => ({
      seq: host.acknowledged + report + 1,
      kind: 'damage',
      data: {
        attack_id: program,
        gaps: [],
        ended: true,
        files: Array.from({ length: perReport }, (_, place) => {
          const file = first + report * perReport + place;
          const path = `${folderOf(file)}/quarterly-report-${file}.docx`;
          return { path, action, at, attribution: 'certain' };
        }),
      },
    }));
    const body = { stream: host.stream, reports };
    const answer = await host.api.call<ReportsAnswer>('POST', '/agent/v1/reports', body);
    host.acknowledged = answer.acknowledged;
  }
}

async function timePages({ customer: { api }, check, note }: Trial, host: Host): Promise<void> {
  const timeOf = (path: string, runs?: number): Promise<number> =>
    medianMs(() => api.call('GET', path), runs);
  const drawer = `/damage/files?agent_id=${host.id}&folder=${folderOf(FILES - 1)}`;
  const pages = [...SCREEN, '/damage?sort_by=files&page=1000', '/damage/files', drawer];
  const times: number[] = [];
  for (const path of pages) times.push(await timeOf(path));
  check(`pages ${times.join(', ')} ms`, Math.max(...times) <= MAX_PAGE_MS);

  const fourLoads = [1, 2, 3, 4].flatMap(() => SCREEN);
  const loadsMs = await elapsedMs(() =>
    Promise.all(fourLoads.map((path) => api.call('GET', path))),
  );
  note(`four loads at once ${loadsMs} ms`);
  const searchMs = await timeOf('/damage?search=report-4999', 1);
  note(`by date ${await timeOf('/damage?received_at_start=2020-01-01T00:00:00Z', 1)} ms`);
  const lastPageMs = await timeOf('/damage/files?per_page=500&page=1000', 1);
  note(`the last page of files ${lastPageMs} ms`);
  // Both pass every file, so a search that takes far longer reads some of them again and again.
  check(`a search ${searchMs} ms`, searchMs < 2 * lastPageMs);
}

async function timeExport({ customer: { api }, check, scenario }: Trial): Promise<void> {
  const { lines, progress } = await download(api, '/damage/export');
  const msAt = (share: number): number =>
    progress.find((point) => point.lines >= lines * share)?.ms ?? NaN;
  const halves = [msAt(0.5), msAt(1) - msAt(0.5)];
  check(`an export of ${lines - 1} rows`, lines - 1 === FILES);
  check(
    `in ${(msAt(1) / 1000).toFixed(1)} s, its halves in ${halves.map(Math.round).join(' and ')} ms`,
    Math.max(...halves) < 1.5 * Math.min(...halves),
  );

  async function cpuMsInASecond(): Promise<number> {
    await sleep(500);
    const before = cpuMicroseconds(scenario.server.pid);
    await sleep(1000);
    return (cpuMicroseconds(scenario.server.pid) - before) / 1000;
  }
  const usual = await cpuMsInASecond();
  await download(api, '/damage/export', 10);
  const after = await cpuMsInASecond();
  check(`CPU ${after} ms a second once its reader left, against ${usual}`, after < usual + 150);
}

/** It waits for as long as the server says that the list is being brought up to date. */
export async function filesListed(api: Api): Promise<number> {
  try {
    return (await api.call<DamageTotals>('GET', '/damage/count')).files;
  } catch (error) {
    if (error instanceof Refused && error.message.includes('damage_not_ready'))
      return filesListed(api);
    throw error;
  }
}

export const damage: Limit = async (trial) => {
  const { customer, check, note } = trial;
  const host = await customer.enrol('file-server');
  note(`stored in ${await elapsedMs(() => attack(host, 'locker', 'rewritten', FILES))} ms`);
  await attack(host, 'rm', 'deleted', FILES / 10);
  const listed = await filesListed(customer.api);
  check(`${listed} files listed`, listed === FILES);
  await timePages(trial, host);
  await timeExport(trial);

  const [alert] = await customer.api.call<AlertGroup[]>('GET', '/alerts?process_name=locker');
  await customer.api.call('POST', '/alerts/dismiss', {
    entity_id: alert?.entity_id,
    verdict: 'benign',
  });
  const left = await filesListed(customer.api);
  check(`${left} once the first is judged benign`, left === FILES / 10);
};
