import { shellDescription } from '@redoubt/shared-contracts/remote';
import { z } from 'zod';

/** Below `/downloads/`, where no remote can have a screen. */
export const KIT_PATH = '/downloads/kit';

/** The `remote` commands as one file, which needs only Node. */
export const KIT_COMMAND = 'redoubt.mjs';

/** No part of it is `.` or `..`. */
const plainPath = z.string().regex(/^\.?[\w-][\w.-]*(\/\.?[\w-][\w.-]*)*$/);

/** The kit's `index.json`. */
export const kitIndex = z.object({
  /** The server's. */
  version: z.string(),
  shell: shellDescription,
  packages: z.array(
    z.object({
      name: z.string(),
      version: z.string(),
      /** Beside the index. Its name holds a hash of its content. */
      file: z.string().regex(/^redoubt-[\w.-]+\.tgz$/),
      /** As in npm's lock files. */
      integrity: z.string(),
    }),
  ),
  /** The third-party packages that a remote's code and scripts use, at the shell's versions. */
  dependencies: z.record(z.string(), z.string()),
  /** The files of a new repository, by path, with `{{placeholders}}`. */
  template: z.record(plainPath, z.string()),
});
export type KitIndex = z.infer<typeof kitIndex>;
