import { z } from 'zod';
import { entityId } from './envelope';
import { name } from './fields';

export const savedViewsQuery = z.object({
  /** The list that the view is of, such as `alerts`. */
  screen: z.string().regex(/^[a-z_/-]{1,50}$/, 'Expected the name of a screen, such as alerts'),
});

const viewFields = savedViewsQuery.extend({
  name,
  /** The query string of the screen's address. */
  query: z.string().max(8000),
});

export const savedViewBody = viewFields.extend({
  /** Listed for everyone in the organization. */
  shared: z.boolean().default(false),
  /** With false, a view that the user has under this name on this screen is not replaced: the answer is 409. */
  replace: z.boolean().optional(),
});
export type SavedViewBody = z.input<typeof savedViewBody>;

export const savedView = viewFields.extend({
  entity_id: entityId,
  shared: z.boolean(),
  can_delete: z.boolean(),
});
export type SavedView = z.infer<typeof savedView>;
