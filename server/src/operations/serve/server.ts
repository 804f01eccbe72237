import { setTimeout as sleep } from 'node:timers/promises';
import { withAddress, type Config } from '../../core/config/config';
import { openDatabase } from '../../core/database/open';
import { createApp } from '../../core/http/create-app';
import { listen } from '../../core/http/listener';
import { startJobs } from '../../core/jobs/jobs';
import { startLive } from '../../core/live/live';
import { deliver, mailQueue } from '../../core/mail/delivery';
import { createLoadControl } from '../../core/overload/load-control';
import { startHeldPolls } from '../../core/polls/held-polls';
import { openVault } from '../../core/secrets/data-key';
import type { Services } from '../../core/services';
import { SECOND } from '../../core/time';
import { createSampleWriter } from '../../fleet/metrics/samples';
import { linkQueue } from '../../identity/account-links/links';
import { mailLink } from '../../identity/account-links/requests';
import { prepareFirstRun } from '../../identity/accounts/first-run';
import { deliverInvitation } from '../../tenancy/members/invitation-mail';
import { analyse, analysisQueue } from '../../triage/analysis/analyse';
import { startFeedPush } from '../../triage/feed-push/worker';
import { notificationQueue, requeueUnsent } from '../../triage/notifications/queue';
import { sendDelivery } from '../../triage/notifications/send';
import { addRoutes } from './app';
import { createHooks } from './hooks';
import { startHousekeeping } from './housekeeping';

export interface ServerOptions {
  /** Something is lost without which it is not safe to go on, such as the data folder's lock. */
  onFatal: (error: Error) => void;
  onProgress?: (line: string) => void;
  now?: () => Date;
}

export interface RunningServer {
  url: string;
  services: Services;
  /** Present while no owner exists. */
  setupLink: string | undefined;
  warnings: string[];
  stop: () => Promise<void>;
}

export async function startServer(given: Config, options: ServerOptions): Promise<RunningServer> {
  const { onFatal, onProgress, now = () => new Date() } = options;
  const cleanups: (() => Promise<void> | void)[] = [];
  async function stop(): Promise<void> {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  }

  try {
    // The port comes first: it fails fastest, and the default public address follows from it.
    const listener = await listen(given.host, given.port);
    cleanups.push(listener.abort);
    const config = withAddress(given, listener.url);
    const app = createApp(config);
    const { log } = app;

    const database = await openDatabase(config.storage, { log, onFatal, onProgress });
    cleanups.push(database.close);
    const { vault, warnings } = await openVault(config, database, onFatal);
    const live = await startLive({ config, database, vault, log, now });
    cleanups.push(live.stop);
    const jobs = await startJobs({ database, vault, log }, requeueUnsent);
    cleanups.push(jobs.stop);
    const samples = createSampleWriter({ database, live, log });
    cleanups.push(samples.flush);
    const heldPolls = await startHeldPolls({ config, database, log });

    const stopping = new AbortController();
    const services: Services = {
      stopping: stopping.signal,
      config,
      database,
      vault,
      live,
      jobs,
      heldPolls,
      samples,
      load: createLoadControl(config.storage.engine),
      hooks: createHooks(() => services),
      log,
      now,
    };
    jobs.work(linkQueue, (request) => mailLink(services, request));
    jobs.work(mailQueue, (mail) =>
      mail.letter.kind === 'invitation'
        ? deliverInvitation(services, mail, mail.letter.link)
        : deliver(services, mail),
    );
    jobs.work(notificationQueue, (delivery) => sendDelivery(services, delivery));
    jobs.work(analysisQueue, (alert) => analyse(services, alert));
    const setupLink = await prepareFirstRun(services);
    await addRoutes(app, services);
    cleanups.push(() => app.close(), startHousekeeping(services));
    cleanups.push(startFeedPush(services));

    listener.serve({ request: (...call) => app.routing(...call), upgrade: live.upgrade });
    cleanups.push(listener.drain, heldPolls.stop, async () => {
      // A load balancer needs a moment to see /readyz fail and send its requests elsewhere.
      stopping.abort();
      await sleep(config.drainSeconds * SECOND);
    });
    return { url: listener.url, services, setupLink, warnings, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
