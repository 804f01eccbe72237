import {
  configuration,
  type Configuration,
  type ConfigurationDocument,
  type ConfigurationProblem,
} from '@redoubt/shared-contracts/configuration';
import { z } from 'zod';
import { excerptOf, plainMessage } from '../../core/http/plain-messages';
import { didYouMean } from './names';

function wording(issue: z.core.$ZodRawIssue): string {
  const message = plainMessage(issue);
  if (issue.code !== 'invalid_type') return message;
  if (issue.expected === 'string' && ['number', 'boolean'].includes(typeof issue.input))
    return `${message} Put it in quotes.`;
  if (issue.expected === 'array' && issue.input === null) return `${message} For none, write [].`;
  return message;
}

/** The file, or every mistake in its form. */
export function parseConfiguration(
  document: ConfigurationDocument,
): { file: Configuration } | { problems: ConfigurationProblem[] } {
  const knownKeys = new Map<string, string[]>();
  const result = configuration.safeParse(document, {
    error(issue) {
      if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject)
        knownKeys.set(JSON.stringify(issue.path ?? []), Object.keys(issue.inst.shape));
      return wording(issue);
    },
  });
  if (result.success) return { file: result.data };

  const problems = result.error.issues.flatMap((issue) => {
    const path = issue.path.filter((key) => typeof key !== 'symbol');
    if (issue.code !== 'unrecognized_keys') return { path, message: issue.message };
    const known = knownKeys.get(JSON.stringify(path)) ?? [];
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `Unknown key "${excerptOf(key)}".${didYouMean(key, known) || ` The keys here are ${known.join(', ')}.`}`,
    }));
  });
  // In a later version's file, the other mistakes may be none.
  const version = problems.filter(({ path }) => path[0] === 'version');
  return { problems: version.length && 'version' in document ? version : problems };
}
