import { AGENT_LIMITS } from '@redoubt/shared-contracts/limits';
import { InvalidArgumentError, Option } from 'commander';

export function customerOption(): Option {
  const description = "with a provider's key: the name or id of the customer that owns this host";
  return new Option('--customer <name>', description).argParser((typed) => {
    // An empty variable in a script must not put the host in the provider's own organization.
    if (!typed.trim()) throw new InvalidArgumentError("Give a customer's name or id.");
    return typed.trim();
  });
}

function addTag(typed: string, earlier: string[] = []): string[] {
  const tag = typed.trim().toLowerCase();
  if (!tag || tag.length > AGENT_LIMITS.tag) {
    throw new InvalidArgumentError(`A tag has 1 to ${AGENT_LIMITS.tag} characters.`);
  }
  const tags = [...new Set([...earlier, tag])];
  if (tags.length > AGENT_LIMITS.tags) {
    throw new InvalidArgumentError(`A host has at most ${AGENT_LIMITS.tags} tags.`);
  }
  return tags;
}

export function tagOption(): Option {
  return new Option('--tag <tag>', 'a tag to give this host; repeat for more').argParser(addTag);
}
