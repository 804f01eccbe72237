import { accounts } from './0001-accounts';
import { organizations } from './0002-organizations';
import { agents } from './0003-agents';
import { alerts } from './0004-alerts';
import { signIn } from './0005-sign-in';
import { brandsAndDeletion } from './0006-brands-and-deletion';
import { fleet } from './0007-fleet';
import { triage } from './0008-triage';
import { logs } from './0009-logs';
import { policies } from './0010-policies';
import { ingest } from './0011-ingest';
import { variantsAndReleases } from './0012-variants-and-releases';
import { scale } from './0013-scale';
import { profileImages } from './0014-profile-images';
import { queueOrders } from './0015-queue-orders';
import { damage } from './0016-damage';
import { protection } from './0017-protection';
import { searchAndDelivery } from './0018-search-and-delivery';
import { leavers } from './0019-leavers';
import { allowByParent } from './0020-allow-by-parent';
import { damagedFiles } from './0021-damaged-files';
import { policyDigests } from './0022-policy-digests';
import { clientAuthMethod } from './0023-client-auth-method';
import { stagedReleaseFiles } from './0024-staged-release-files';
import { restores } from './0025-restores';
import { remoteClients } from './0026-remote-clients';
import { incidents } from './0027-incidents';
import { rollouts } from './0028-rollouts';
import { sharedRules } from './0029-shared-rules';
import { limitedStaff } from './0030-limited-staff';
import { overview } from './0031-overview';
import { enrollingCustomers } from './0032-enrolling-customers';
import { stagedReleases } from './0033-staged-releases';
import { incidentChannels } from './0034-incident-channels';
import { eventFeed } from './0035-event-feed';
import { sameHost } from './0036-same-host';
import { polledTables } from './0037-polled-tables';
import { summaryColumns } from './0038-summary-columns';

/** Forward only, in this order. A released migration is never edited: add another. */
export const MIGRATIONS: Record<string, string> = {
  '0001-accounts': accounts,
  '0002-organizations': organizations,
  '0003-agents': agents,
  '0004-alerts': alerts,
  '0005-sign-in': signIn,
  '0006-brands-and-deletion': brandsAndDeletion,
  '0007-fleet': fleet,
  '0008-triage': triage,
  '0009-logs': logs,
  '0010-policies': policies,
  '0011-ingest': ingest,
  '0012-variants-and-releases': variantsAndReleases,
  '0013-scale': scale,
  '0014-profile-images': profileImages,
  '0015-queue-orders': queueOrders,
  '0016-damage': damage,
  '0017-protection': protection,
  '0018-search-and-delivery': searchAndDelivery,
  '0019-leavers': leavers,
  '0020-allow-by-parent': allowByParent,
  '0021-damaged-files': damagedFiles,
  '0022-policy-digests': policyDigests,
  '0023-client-auth-method': clientAuthMethod,
  '0024-staged-release-files': stagedReleaseFiles,
  '0025-restores': restores,
  '0026-remote-clients': remoteClients,
  '0027-incidents': incidents,
  '0028-rollouts': rollouts,
  '0029-shared-rules': sharedRules,
  '0030-limited-staff': limitedStaff,
  '0031-overview': overview,
  '0032-enrolling-customers': enrollingCustomers,
  '0033-staged-releases': stagedReleases,
  '0034-incident-channels': incidentChannels,
  '0035-event-feed': eventFeed,
  '0036-same-host': sameHost,
  '0037-polled-tables': polledTables,
  '0038-summary-columns': summaryColumns,
};
