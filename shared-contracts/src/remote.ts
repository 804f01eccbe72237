import { z } from 'zod';
import { variant } from './findings';
import { REMOTE_SLOT_LIMIT } from './limits';
import { role } from './organizations';

/** Who may open a view. `provider` covers members of a provider or of the superadmin organization. */
export const audience = z.enum([
  'anyone',
  'signed-out',
  'member',
  'provider',
  'employee',
  'platform-admin',
]);
export type Audience = z.infer<typeof audience>;

export const menuItem = z.object({
  label: z.string(),
  /** One of the shell's icons; a name that it does not know gets a plain one. */
  icon: z.string(),
  order: z.number(),
  /** A heading under which the item is listed. */
  group: z.string().optional(),
  /** Narrows who sees the item; the view's own audience still decides who may open it. */
  audience: audience.optional(),
  /** A count beside the label: an API path that answers `data.total`, and the live kind that refreshes it. */
  count: z.object({ path: z.string(), refresh_on: z.string() }).optional(),
});
export type MenuItem = z.infer<typeof menuItem>;

/** What a view's `banner` path answers. While `total` is above 0, every screen shows the message as a link. */
export const banner = z.object({
  total: z.int(),
  message: z.string().optional(),
  /** A path of the console. */
  to: z.string().optional(),
});
export type Banner = z.infer<typeof banner>;

export const viewDescription = z.object({
  id: z.string(),
  title: z.string(),
  /** A route pattern. A view without one is opened by the shell, as a dialog. */
  path: z.string().optional(),
  layout: z.enum(['login', 'main', 'dialog']),
  audience,
  /** It is about the user's own account, so it opens even where the tab's organization does not. */
  personal: z.boolean().optional(),
  /** It exists only in an organization that has this variant turned on. */
  variant: variant.optional(),
  menu: menuItem.optional(),
  /** For a view with no menu item: the path of the item that is marked while it is open. */
  within: z.string().optional(),
  /** For what cannot wait: an API path that answers a `Banner`, and the live kind that refreshes it. */
  banner: z.object({ path: z.string(), refresh_on: z.string() }).optional(),
});
export type ViewDescription = z.infer<typeof viewDescription>;

/** What a remote adds to a screen that is not its own. */
export const slotDescription = z.object({
  /** One of `SLOT_NAMES`. A shell leaves out what is meant for a slot that it lacks. */
  slot: z.string(),
  id: z.string().min(1).max(60),
  /** The text of its tab or button, or its card's heading. */
  title: z.string().min(1).max(40),
  /** `member` unless given. */
  audience: audience.optional(),
  /** The least role that the user needs in the organization of the alert, incident or agent. */
  role: role.optional(),
  /** It exists only where this variant is turned on, and only on this variant's alerts. */
  variant: variant.optional(),
  /** Lowest first, among what remotes add to the slot. 0 unless given. */
  order: z.number().optional(),
});
export type SlotDescription = z.infer<typeof slotDescription>;

export const remoteName = z
  .string()
  .max(60)
  .regex(/^mf-[a-z][a-z0-9-]*$/, 'Expected a name such as mf-wiper');

export const remoteVersion = z
  .string()
  .max(60)
  .regex(/^\d+\.\d+\.\d+(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$/, 'Expected a version such as 1.2.0');

/** The `remote.json` of a remote's build: all that the shell knows before it runs any of its code. */
export const remoteDescription = z.object({
  name: remoteName,
  /** For people: "Alerts". */
  title: z.string(),
  version: remoteVersion,
  /** The versions of this package that the remote works with, as a semver range. */
  contract: z.string(),
  /** The same for each module that it takes from the shell. */
  shared: z.record(z.string(), z.string()),
  /** Relative to the description in a build; the server hands out the URL. */
  entry: z.string(),
  /** The file beside the entry that holds its view of `/login`, as a `RenderedAhead`. */
  sign_in_page: z.string().optional(),
  views: z.array(viewDescription),
  slots: z.array(slotDescription).max(REMOTE_SLOT_LIMIT).optional(),
});
export type RemoteDescription = z.infer<typeof remoteDescription>;

/** What a remote's team writes; the build adds the rest. */
export type RemoteOutline = Pick<RemoteDescription, 'title' | 'views' | 'slots'>;

/** The `shell.json` of the shell's build: what a remote must fit. */
export const shellDescription = z.object({
  /** Its version of this package. */
  contract: z.string(),
  /** The version of each module that it supplies. */
  shared: z.record(z.string(), z.string()),
  /** The names of its slots. */
  slots: z.array(z.string()).optional(),
});
export type ShellDescription = z.infer<typeof shellDescription>;
