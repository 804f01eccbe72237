import type { Sample } from '@redoubt/shared-contracts/agent-protocol';
import { METRIC_THRESHOLDS } from '@redoubt/shared-contracts/limits';
import { metricValues } from '@redoubt/shared-contracts/metrics';
import { sql } from 'kysely';
import { chunksOf } from '../../core/database/queries';
import { rowsByColumn, wordList } from '../../core/database/rows-by-column';
import type { Row } from '../../core/database/tables';
import type { AgentKey } from '../../core/hosts/keys';
import type { SampleWriter, Services } from '../../core/services';
import { after, DAY, SECOND } from '../../core/time';

export const METRIC_NAMES = metricValues.keyof().options;

const WRITE_EVERY = SECOND;
const MAX_WAITING = 100_000;
/** Beyond any real figure, and low enough that sums stay finite. */
const MAX_VALUE = 1e15;

type SampleRow = Omit<Row<'metric_samples'>, 'merged' | 'exceeded'> & { exceeded: string };

const SAMPLE_TYPES: Record<keyof SampleRow, string> = {
  organization_id: 'uuid',
  agent_id: 'uuid',
  at: 'timestamptz',
  agent_cpu: 'float8',
  agent_memory: 'float8',
  host_cpu: 'float8',
  host_memory: 'float8',
  event_rate: 'float8',
  exceeded: 'text[]',
};

function plausible(value: number | null | undefined): number | null {
  return typeof value === 'number' && value >= 0 && value <= MAX_VALUE ? value : null;
}

function rowOf({ organization_id, id }: AgentKey, receivedAt: Date, sample: Sample): SampleRow {
  const exceeded = METRIC_NAMES.filter(
    (name) => (plausible(sample[name]) ?? 0) > METRIC_THRESHOLDS[name],
  );
  return {
    organization_id,
    agent_id: id,
    at: after(receivedAt, -Math.min(sample.age_ms, DAY)),
    agent_cpu: plausible(sample.agent_cpu),
    agent_memory: plausible(sample.agent_memory),
    host_cpu: plausible(sample.host_cpu),
    host_memory: plausible(sample.host_memory),
    event_rate: plausible(sample.event_rate),
    exceeded: wordList(exceeded),
  };
}

export function createSampleWriter({
  database,
  live,
  log,
}: Pick<Services, 'database' | 'live' | 'log'>): SampleWriter {
  const waiting: SampleRow[] = [];
  let timer: NodeJS.Timeout | undefined;
  let writing = Promise.resolve();

  async function writeWaiting(): Promise<void> {
    for (const rows of chunksOf(waiting.splice(0), 2000)) {
      // An agent's organization may have been erased meanwhile.
      await sql`insert into metric_samples (${sql.raw(Object.keys(SAMPLE_TYPES).join(', '))})
        select * from ${rowsByColumn(SAMPLE_TYPES, rows)} as sample
        where (select true from agents where organization_id = sample.organization_id and id = sample.agent_id)
        on conflict do nothing`.execute(database.unscoped);
      for (const { organization_id, agent_id } of rows) {
        live.hint('create', 'performance_metrics', organization_id, [agent_id]);
      }
    }
  }

  function flush(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    writing = writing
      .then(writeWaiting)
      .catch((err: unknown) => log.warn({ err }, 'Performance samples could not be stored'));
    return writing;
  }

  return {
    flush,
    add(agent, receivedAt, samples) {
      if (!samples.length) return;
      database.afterCommit(() => {
        if (waiting.length >= MAX_WAITING) return;
        waiting.push(...samples.map((sample) => rowOf(agent, receivedAt, sample)));
        timer ??= setTimeout(() => void flush(), WRITE_EVERY);
      });
    },
  };
}
