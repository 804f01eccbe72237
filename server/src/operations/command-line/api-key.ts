import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { KeyScope } from '@redoubt/shared-contracts/api-keys';
import { Option } from 'commander';
import { reasonOf, StartupError } from '../../core/startup-error';
import { textOf } from '../../intake/shipped-logs/reading/decode';

export interface KeyOptions {
  key?: string;
  keyFile?: string;
}

export function keyOption(scope: KeyScope): Option {
  return new Option('--key <secret>', `an API key with the ${scope} scope`).env('REDOUBT_API_KEY');
}

export function keyFileOption(): Option {
  return new Option('--key-file <path>', 'a file that holds the key');
}

/** `screen` is where the console makes such a key. */
export async function keyFrom(
  { key, keyFile }: KeyOptions,
  scope: KeyScope,
  screen: string,
): Promise<string> {
  const given = keyFile
    ? await text(textOf(createReadStream(keyFile))).catch((error: unknown) => {
        throw new StartupError(
          `${keyFile} cannot be read (${reasonOf(error)})`,
          'Check --key-file',
        );
      })
    : key;
  const secret = /rdk_[0-9a-f]+/.exec(given ?? '')?.[0];
  if (secret) return secret;
  throw new StartupError(
    given
      ? 'That is no API key, since those are rdk_ followed by hexadecimal digits'
      : `An API key with the ${scope} scope is needed`,
    `Make one under ${screen}, and give it with REDOUBT_API_KEY, --key-file or --key`,
  );
}
