import { z } from 'zod';
import { remoteDescription } from './remote';

/** `GET /config.json`, bare and uncached: what makes one build serve every deployment. */
export const consoleConfig = z.object({
  product_name: z.string(),
  /** Where people and agents reach the console, with no slash at the end. */
  public_url: z.string(),
  /** `/api`, unless the API has an address of its own. */
  api_base_url: z.string(),
  /** Absolute, with no slash at the end. */
  download_base_url: z.string(),
  documentation_url: z.string(),
  agent_version: z.string(),
  push: z.object({
    key: z.string(),
    cluster: z.string(),
    /** Our own endpoint, at `{api_base_url}/live/app/{key}`, in place of hosted Pusher. */
    on_premises: z.boolean(),
  }),
  enforce_admin_mfa: z.boolean(),
  show_future_features: z.boolean(),
  /** No owner exists yet. */
  setup_pending: z.boolean(),
  /** The database was filled by the demo. */
  sample_data: z.boolean(),
  remotes: z.array(remoteDescription),
});
export type ConsoleConfig = z.infer<typeof consoleConfig>;
