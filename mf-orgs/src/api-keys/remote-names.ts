import { KEY_REMOTE_LIMIT } from '@redoubt/shared-contracts/limits';

export const namesIn = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);

export function remotesProblem(text: string): string | false {
  const names = namesIn(text);
  if (names.length === 0) return 'Name at least one remote';
  if (names.length > KEY_REMOTE_LIMIT) return `Name ${KEY_REMOTE_LIMIT} remotes at most`;
  const wrong = names.find((name) => !/^mf-[a-z][a-z0-9-]*$/.test(name));
  return !!wrong && `${wrong} is not a name such as mf-billing`;
}
