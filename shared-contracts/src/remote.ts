import { z } from 'zod';

/** Who may open a view. `provider` covers members of a provider or of the superadmin organization. */
export const audience = z.enum(['anyone', 'signed-out', 'member', 'provider', 'employee']);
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
  /** A figure beside the label: an API path that answers `data.total`, and the hint that moves it. */
  count: z.object({ path: z.string(), refresh_on: z.string() }).optional(),
});
export type MenuItem = z.infer<typeof menuItem>;

export const viewDescription = z.object({
  id: z.string(),
  title: z.string(),
  /** A route pattern. A view without one is opened by the shell, as a dialog. */
  path: z.string().optional(),
  layout: z.enum(['login', 'main', 'dialog']),
  audience,
  /** It is about the user's own account, so it opens even where the tab's organization does not. */
  personal: z.boolean().optional(),
  menu: menuItem.optional(),
});
export type ViewDescription = z.infer<typeof viewDescription>;

/** The `remote.json` of a remote's build: all that the shell knows before it runs any of its code. */
export const remoteDescription = z.object({
  name: z.string().regex(/^mf-[a-z][a-z0-9-]*$/),
  /** For people: "Alerts". */
  title: z.string(),
  version: z.string(),
  /** The versions of this package that the remote works with, as a semver range. */
  contract: z.string(),
  /** Relative to the description in a build; the server hands out the URL. */
  entry: z.string(),
  views: z.array(viewDescription),
});
export type RemoteDescription = z.infer<typeof remoteDescription>;

/** What a remote's team writes; the build adds the rest. */
export type RemoteOutline = Pick<RemoteDescription, 'title' | 'views'>;
