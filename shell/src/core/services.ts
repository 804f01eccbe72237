import type { ApiClient } from '@redoubt/shared-contracts/api';
import type { Bus } from '@redoubt/shared-contracts/bus';
import type { ConsoleConfig } from '@redoubt/shared-contracts/config';
import type { RemoteDescription } from '@redoubt/shared-contracts/remote';

/** What the shell's sagas work with. */
export interface Services {
  config: ConsoleConfig;
  /** The remotes of the tab's organization. `config` has those for everyone. */
  remotes: () => RemoteDescription[];
  bus: Bus;
  api: ApiClient;
}
