/** `npm run bench`: the production build at a provider's scale, on loopback and scratch data. */
import { Command, Option } from 'commander';
import { withRig } from '../rig/rig';
import { describeMachine, printTable } from '../rig/table';
import { measureConfiguration } from './configuration';
import { measureConsole } from './console';
import type { Part, PartOptions } from './figure';
import { measureFeed } from './feed';
import { measureEmbedded, measureFleet } from './fleet';
import { measureFlood } from './flood';
import { measureIncidents } from './incidents';
import { measureIntake } from './intake';
import { measureOverview } from './overview';
import { measurePaging } from './paging';
import { measureQueue } from './queue';
import { measureShipping } from './shipping';

const PARTS = {
  console: measureConsole,
  flood: measureFlood,
  fleet: measureFleet,
  intake: measureIntake,
  feed: measureFeed,
  shipping: measureShipping,
  queue: measureQueue(50_000, 100),
  'queue-large': measureQueue(500_000, 300),
  incidents: measureIncidents,
  paging: measurePaging,
  overview: measureOverview,
  embedded: measureEmbedded,
  configuration: measureConfiguration,
} satisfies Record<string, Part>;

const options = new Command('npm run bench --')
  .addOption(
    new Option('--part <name...>', 'the parts to run')
      .choices(Object.keys(PARTS))
      .default(Object.keys(PARTS), 'all'),
  )
  .option('--brief', 'a fraction of the time under load, for profiling', false)
  .parse()
  .opts<PartOptions & { part: (keyof typeof PARTS)[] }>();

async function main(): Promise<void> {
  console.log(describeMachine());
  for (const part of options.part) {
    const figures = await withRig((rig) => PARTS[part](rig, options));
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
