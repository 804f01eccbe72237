import { Option, type Command } from 'commander';
import { Failure } from '../failure';
import { Isolation } from '../isolation/isolation';
import { AGENT_TITLE } from '../manifest';
import { isWithin, realPath, typedPath } from '../paths';
import type { Platform } from '../platform/platform';
import { Agent } from '../run/agent';
import { serverAddress } from '../server/address';
import { ServerClient } from '../server/client';
import { ensureEnrolled, isEnrolledAs, type EnrollmentRequest } from '../server/enroll';
import { enrollmentKey } from '../server/key';
import { Reenroller } from '../server/reenroll';
import { Revoked } from '../server/retry-tracker';
import { routeTo } from '../server/route';
import { loadIdentity } from '../state/identity';
import { PrivateFolder } from '../state/private-folder';
import { defaultStateDir, StateFolder, type SavedEnrollment } from '../state/state-folder';
import { say, warn } from '../terminal';
import { customerOption, tagOption } from './placement-options';
import { upgradePermission, upgradeTimeoutOption, type UpgradeOptions } from './upgrade-options';
import { existingFolder } from './watch-option';

const LINGER_MS = 1000;
/** Of `enroll --check`. */
const WOULD_CHANGE_EXIT_CODE = 2;

export interface RunOptions extends UpgradeOptions {
  server?: string;
  key?: string;
  keyFile?: string;
  customer?: string;
  tag?: string[];
  watch?: string[];
  stateDir: string;
  allowPlainHttp?: boolean;
  caFile?: string;
  proxy?: string;
  allowIsolation?: boolean;
  service?: boolean;
}

interface Enrolled {
  state: StateFolder;
  enrollment: SavedEnrollment;
  key?: string;
  chosenFolders?: string[];
}

export function addRunCommand(program: Command, platform: Platform): void {
  const { restart, revoked } = platform.service.exitCodes;
  withEnrolmentOptions(platform, program.command('run'))
    .description('enrol this host if need be, then watch and report until stopped')
    .option('--allow-isolation', 'let the console cut this host off from the network; needs root')
    .option('--allow-upgrade', 'let the console replace this agent; needs the installer')
    .option(
      '--service',
      `leave restarts to a service manager: exit with ${restart} for one, ${revoked} if revoked`,
    )
    .action((options: RunOptions) => {
      const stop = platform.service.stopSignal();
      return onceEnrolled(platform, options, stop, (enrolled) =>
        keepRunning(platform, options, stop, enrolled),
      );
    });

  withEnrolmentOptions(platform, program.command('enroll'))
    .description('check the options and enrol this host, without starting to watch')
    .option('--check', `change nothing, and exit with ${WOULD_CHANGE_EXIT_CODE} if it would enrol`)
    .action((options: RunOptions & { check?: boolean }) => {
      const stop = platform.service.stopSignal();
      return options.check
        ? checkEnrolment(platform, options, stop)
        : onceEnrolled(platform, { ...options, verify: true }, stop, async () => undefined);
    });
}

function withEnrolmentOptions(platform: Platform, command: Command): Command {
  return command
    .option('--server <url>', "the console's address; remembered after the first start")
    .addOption(
      new Option('--key <secret>', 'an enrolment key; needed only once').env('REDOUBT_AGENT_KEY'),
    )
    .option('--key-file <file>', 'read the enrolment key from a file')
    .addOption(customerOption())
    .addOption(tagOption())
    .option(
      '--watch <dir>',
      "a folder to watch; repeat for more (default: the organization's folders)",
      (folder: string, earlier: string[] = []) => [...earlier, folder],
    )
    .option(
      '--state-dir <dir>',
      'where to keep the credential and reports',
      defaultStateDir(platform.secrets),
    )
    .addOption(upgradeTimeoutOption())
    .option('--allow-plain-http', 'accept an http:// address that is not on this host')
    .option('--ca-file <file>', "trust only this authority for the server's certificate")
    .addOption(
      new Option('--proxy <url>', 'an HTTP proxy (default: from HTTPS_PROXY and NO_PROXY)').env(
        'REDOUBT_AGENT_PROXY',
      ),
    );
}

async function requestOf(options: RunOptions): Promise<EnrollmentRequest> {
  // This overwrites the command line, which would show the key to every user of the host.
  process.title = AGENT_TITLE;

  const allowPlainHttp = options.allowPlainHttp ?? false;
  const server =
    options.server === undefined ? undefined : serverAddress(options.server, allowPlainHttp);
  const { proxy, caFile, customer, tag: tags } = options;
  return { server, key: await enrollmentKey(options), proxy, caFile, customer, tags };
}

async function checkEnrolment(
  { host, secrets }: Platform,
  options: RunOptions,
  stop: AbortSignal,
): Promise<void> {
  const request = await requestOf(options);
  options.watch?.forEach(existingFolder);
  const identity = loadIdentity(
    host,
    new PrivateFolder(secrets, typedPath(options.stateDir)),
    true,
  );
  const isEnrolled = await isEnrolledAs(host, identity, request, stop);
  say(isEnrolled ? 'The enrolment would stay as it is.' : 'This host would be enrolled.');
  process.exit(isEnrolled ? 0 : WOULD_CHANGE_EXIT_CODE);
}

async function onceEnrolled(
  platform: Platform,
  options: RunOptions & Pick<EnrollmentRequest, 'verify'>,
  stop: AbortSignal,
  work: (enrolled: Enrolled) => Promise<void>,
): Promise<void> {
  const request = { ...(await requestOf(options)), verify: options.verify };
  const folders = options.watch?.map(existingFolder);

  const state = StateFolder.open(platform, typedPath(options.stateDir));
  try {
    const hidden = folders?.find((folder) => isWithin(realPath(folder), state.path));
    if (hidden) {
      throw new Failure(
        `${hidden} is in the state folder, which is never watched. Give --state-dir a folder of its own.`,
      );
    }
    const enrollment = await ensureEnrolled(platform.host, state, request, stop);
    await work({ state, enrollment, key: request.key, chosenFolders: folders });
  } catch (error) {
    if (!(error instanceof Revoked && options.service)) throw error;
    warn(error.message);
    process.exitCode = platform.service.exitCodes.revoked;
  } finally {
    state.close();
  }
  // A connection that is still being made would otherwise keep the process for its whole timeout.
  setTimeout(() => process.exit(), LINGER_MS).unref();
}

async function keepRunning(
  platform: Platform,
  options: RunOptions,
  stop: AbortSignal,
  { state, enrollment: first, key, chosenFolders }: Enrolled,
): Promise<void> {
  let enrollment = first;
  let agent: Agent | undefined;
  const isolation = await Isolation.open({
    firewall: platform.firewall,
    stateDir: state.folder,
    server: enrollment.server,
    route: routeTo(platform.host, enrollment.server, options),
    allowed: options.allowIsolation ?? false,
    onChange: () => agent?.statusChanged(),
  });
  const reenroller = key
    ? new Reenroller(
        platform.host,
        new ServerClient(enrollment.server, key, isolation.route),
        state,
      )
    : undefined;
  const upgrades = upgradePermission(platform.versions, options);
  const { exitCodes } = platform.service;
  try {
    for (;;) {
      agent = new Agent(platform, {
        state,
        enrollment,
        isolation,
        chosenFolders,
        reenroller,
        upgrades,
      });
      const restart = await agent.run(stop);
      if (!restart) return;
      if (restart.identity) {
        enrollment = state.adoptIdentity(enrollment, restart.identity);
        say(
          restart.hasReenrolled
            ? 'The server did not know this agent, so it has enrolled again with its key.'
            : 'This host is a copy of another that is running, and is now an agent of its own.',
        );
      }
      if (restart.isUpgrade) return void (process.exitCode = exitCodes.upgrade);
      if (restart.identity) continue;
      say('Restarting, as the console asked.');
      // An exit would fail the trial of a new version.
      if (options.service && !upgrades?.installation.isOnTrial)
        return void (process.exitCode = exitCodes.restart);
    }
  } finally {
    await isolation.close();
  }
}
