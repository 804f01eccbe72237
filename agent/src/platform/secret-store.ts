/** Added to a file's name while `write` is making it, so a crash may leave such a file. */
export const UNFINISHED_SUFFIX = '.unfinished';

/** Files that only the agent's user can read: its credential, and the rest of its state. */
export interface SecretStore {
  /** The default state folder of a system-wide agent. Undefined for an ordinary user. */
  systemFolder: string | undefined;
  /** Whether an agent in that folder also keeps its status in its user's home. */
  sharesStatusWithHome: boolean;
  /** With its missing parents. Does nothing if it exists. */
  makeFolder(path: string): void;
  /** Makes an existing folder private. */
  restrictFolder(path: string): void;
  /** The form in which a secret is written down. */
  seal(secret: string): string;
  /** Undefined if it was sealed on another machine, or is damaged. */
  unseal(sealed: string): string | undefined;
  read(path: string): string;
  /** After a crash or a power cut, the file holds either all of the text or what it held before. */
  write(path: string, text: string): void;
  /** The private folder that takes this one's files while its disk is full, if it exists. */
  fallbackOf(folder: string): string | undefined;
  /** Tries to make that folder. */
  makeFallback(folder: string): void;
}
