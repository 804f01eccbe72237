import { Command, Option } from 'commander';
import { build } from './build';
import { develop } from './dev/develop';
import { KitError } from './kit-error';

const program = new Command('redoubt-kit').description(
  'Builds and serves the remote in this folder',
);

program
  .command('build')
  .description('build it into dist')
  .action(() => build(process.cwd()));

program
  .command('dev')
  .description("hot reload inside a running server's console, for this machine's browsers only")
  .addOption(
    new Option('--server <url>', "the console's address, in place of the one in package.json").env(
      'REDOUBT_PUBLIC_URL',
    ),
  )
  .addOption(new Option('--port <number>', 'where to listen').env('PORT').default('3000'))
  .action((options: { server?: string; port: string }) => develop(process.cwd(), options));

program.parseAsync().catch((error: unknown) => {
  console.error(error instanceof KitError ? `redoubt-kit: ${error.message}` : error);
  process.exit(1);
});
