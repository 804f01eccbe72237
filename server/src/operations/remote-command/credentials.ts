/** Whether a command acts with a key or as a person. */
import type { Command } from 'commander';
import { ApiClient } from '../command-line/api-client';
import { keyFileOption, keyFrom, keyOption, type KeyOptions } from '../command-line/api-key';
import { asUser, withSignInOptions, type SignInOptions } from '../command-line/sign-in';

const PRECEDENCE = `
--key-file and --key override a sign-in. A sign-in overrides REDOUBT_API_KEY,
which may be there for another command.`;

export function withCredentials(command: Command): Command {
  command.addOption(keyOption('publish')).addOption(keyFileOption());
  return withSignInOptions(command).addHelpText('after', PRECEDENCE);
}

export async function asPublisher<Result>(
  command: Command,
  act: (api: ApiClient) => Promise<Result>,
): Promise<Result> {
  const options = command.opts<SignInOptions & KeyOptions>();
  const { REDOUBT_PASSWORD, REDOUBT_TOKEN } = process.env;
  const hasKeyOption = !!options.keyFile || command.getOptionValueSource('key') === 'cli';
  const hasSignIn = [options.email, options.otp, REDOUBT_PASSWORD, REDOUBT_TOKEN].some(Boolean);
  if (!hasKeyOption && (hasSignIn || !options.key)) return asUser(options, act);
  return act(new ApiClient(options.server, await keyFrom(options, 'publish', 'API Keys')));
}
