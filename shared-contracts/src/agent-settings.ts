import { z } from 'zod';
import { wholeNumber } from './fields';
import { COPY_LIMITS } from './limits';
import { isWindowsEntry, plainWindowsPath } from './windows';

/** Explorer copies a path in quotes, or with a direction mark. A bare name keeps either. */
export function pastedEntry(text: string): string {
  const inner = text.replace(/^[\u200e\u202a]+|[\u200e\u202c]+$/g, '').replace(/^"(.*)"$/, '$1');
  return isWindowsEntry(inner) || inner.startsWith('/') ? plainWindowsPath(inner) : text;
}

const path = z
  .string()
  .trim()
  .overwrite(pastedEntry)
  .min(1)
  .max(1024)
  .regex(/^\P{Cc}*$/u, 'Must be on one line');

/** The agent runs as a service, so these would name the service's own folders. */
const USER_VARIABLE = /^%(userprofile|(local)?appdata|home(drive|path)|onedrive\w*|te?mp)%/i;

const folder = path
  .regex(
    /^(\/|[A-Za-z]:\\|\\\\|%[\w()]+%(\\|$))/,
    'Enter a full path, such as /srv/docs or D:\\Shares',
  )
  .refine(
    (text) => !isWindowsEntry(text) || !/[<>"|?*]/.test(text),
    'A Windows folder cannot hold any of < > " | ? *',
  )
  .refine(
    (text) => !text.startsWith('\\\\') || /^\\\\(?!\.\\)[^\\]+\\[^\\]/.test(text),
    'Name the server and the share, as in \\\\server\\share',
  )
  .refine(
    (text) => !USER_VARIABLE.test(text),
    'That variable differs for each user. Use %ProfilesDirectory%, or write the folder out',
  );

const exclusion = path
  .regex(/^\/|^[^/]+\/?$/, 'Enter a full path, such as /srv/cache, or a name, such as *.tmp')
  .regex(/[^/*]/, 'This would exclude everything');

export const sensitivity = z.enum(['low', 'normal', 'high']);

/** What an organization decides for its agents. A host may have its own value for any of them. */
export const policySettings = z.object({
  alert_only_mode: z.boolean(),
  wiper_alert_only_mode: z.boolean(),
  watch_folders: z.array(folder).min(1, 'Name at least one folder').max(100),
  exclusions: z.array(exclusion).max(200),
  sensitivity,
  decoys: z.boolean(),
  keep_copies: z.boolean(),
  copies_budget_mb: wholeNumber(COPY_LIMITS.copies_budget_mb),
  copies_max_file_mb: wholeNumber(COPY_LIMITS.copies_max_file_mb),
  copies_minutes: wholeNumber(COPY_LIMITS.copies_minutes),
});
export type PolicySettings = z.infer<typeof policySettings>;
export type SettingKey = keyof PolicySettings;
