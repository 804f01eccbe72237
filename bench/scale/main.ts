/** `npm run bench`: the production build at a provider's scale, on loopback and scratch data. */
import { Command, InvalidArgumentError, Option } from 'commander';
import { withRig } from '../rig/rig';
import { describeMachine, printTable } from '../rig/table';
import { compare } from './compare';
import { measureConfiguration } from './configuration';
import { measureConsole } from './console';
import { buildCommit, resolveCommit } from './earlier-build';
import type { Figure, Part, PartOptions } from './figure';
import { measureFeed } from './feed';
import { measureFirstStart } from './first-start';
import { measureCeiling, measureEmbedded, measureFleet, measureRestart } from './fleet';
import { measureFlood } from './flood';
import { measureIncidents } from './incidents';
import { measureIntake } from './intake';
import { measureOverview } from './overview';
import { measurePaging } from './paging';
import { measureQueue } from './queue';
import { measureScreens } from './screens';
import { measureShipping } from './shipping';

const PARTS = {
  console: measureConsole,
  flood: measureFlood,
  fleet: measureFleet,
  'fleet-restart': measureRestart,
  'fleet-ceiling': measureCeiling,
  intake: measureIntake,
  feed: measureFeed,
  shipping: measureShipping,
  queue: measureQueue(50_000, 100),
  'queue-large': measureQueue(500_000, 300),
  screens: measureScreens,
  incidents: measureIncidents,
  paging: measurePaging,
  overview: measureOverview,
  embedded: measureEmbedded,
  configuration: measureConfiguration,
  'first-start': measureFirstStart,
} satisfies Record<string, Part>;

type PartName = keyof typeof PARTS;

/** The other parts write to today's tables, or use what an earlier commit may lack. */
const COMPARABLE: PartName[] = ['console', 'intake', 'first-start'];

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

const options = new Command('npm run bench --')
  .addOption(
    new Option('--part <name...>', 'the parts to run')
      .choices(Object.keys(PARTS))
      .default(Object.keys(PARTS), 'all'),
  )
  .option('--brief', 'a fraction of the time under load, for profiling', false)
  .option('--against <commit>', `build it, and give ratios to it for ${COMPARABLE.join(', ')}`)
  .option('--rounds <count>', 'how often each build runs in a comparison', wholeNumber, 3)
  .parse()
  .opts<PartOptions & { part: PartName[]; against?: string; rounds: number }>();

function measure(part: PartName, earlier: string | undefined): Promise<Figure[]> {
  const run = (checkout?: string): Promise<Figure[]> =>
    withRig((rig) => PARTS[part](rig, options), checkout);
  return earlier && COMPARABLE.includes(part)
    ? compare(options.rounds, (side) => run(side === 'earlier' ? earlier : undefined))
    : run();
}

async function main(): Promise<void> {
  console.log(describeMachine());
  const earlier = options.against && buildCommit(resolveCommit(options.against));
  for (const part of options.part) {
    const figures = await measure(part, earlier);
    printTable(part, [
      ['What', 'Measured', 'Target', ''],
      ...figures.map(({ what, measured, target = '', met }) => [
        what,
        measured,
        target,
        met === false ? 'missed' : '',
      ]),
    ]);
    if (figures.some(({ met }) => met === false)) process.exitCode = 1;
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exit(1);
});
