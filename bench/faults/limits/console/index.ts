import type { Limit } from '../trial';
import { channels, followers } from './channels';
import { commands } from './commands';
import { damage } from './damage';
import { selection, split } from './queue';
import { retention } from './retention';
import { logosAndViews, release } from './stored-files';

export const CONSOLE_LIMITS: Record<string, Limit> = {
  damage,
  selection,
  split,
  commands,
  channels,
  followers,
  'logos-and-views': logosAndViews,
  release,
  retention,
};
