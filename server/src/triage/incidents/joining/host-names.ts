/** Logs name a computer by its full name or its NetBIOS name, in any letter case. An agent gives its host name. */

const NETBIOS_LENGTH = 15;

export interface NamedHost {
  id: string;
  hostname: string;
}

function partsOf(hostname: string): { label: string; domain: string } {
  const [label = '', ...rest] = hostname.toLowerCase().replace(/\.$/, '').split('.');
  return { label, domain: rest.join('.') };
}

/** Whether one machine could have both names. */
export function mayBeSame(first: string, second: string): boolean {
  const [one, other] = [partsOf(first), partsOf(second)];
  if (one.domain && other.domain && one.domain !== other.domain) return false;
  const isCutFrom = (short: typeof one, long: typeof one): boolean =>
    !short.domain && short.label === long.label.slice(0, NETBIOS_LENGTH);
  return one.label === other.label || isCutFrom(one, other) || isCutFrom(other, one);
}

function stemOf({ hostname }: NamedHost): string {
  return partsOf(hostname).label.slice(0, NETBIOS_LENGTH);
}

function byStem(hosts: NamedHost[]): Map<string, NamedHost[]> {
  const stems = new Map<string, NamedHost[]>();
  for (const host of hosts)
    if (!stems.get(stemOf(host))?.push(host)) stems.set(stemOf(host), [host]);
  return stems;
}

/**
 * Gives a look-up for the id of the agent on the machine that some logs name. There is none where the
 * names leave any doubt, since a wrong match would hide a machine that has no agent.
 */
export function agentFinder(
  agents: NamedHost[],
  logs: NamedHost[],
): (log: NamedHost) => string | undefined {
  const [agentsBy, logsBy] = [byStem(agents), byStem(logs)];
  return (log) => {
    const alike = (stems: typeof agentsBy, name: string): NamedHost[] =>
      (stems.get(stemOf(log)) ?? []).filter(({ hostname }) => mayBeSame(hostname, name));
    const [agent, second] = alike(agentsBy, log.hostname);
    if (!agent || second) return undefined;
    const names = [agent.hostname, log.hostname];
    // A name with its domain, given by both, is beyond doubt.
    const isExact = names.every((name) => partsOf(name).domain);
    if (isExact) return agent.id;
    const rivals = names.flatMap((name) => alike(logsBy, name)).map(({ hostname }) => hostname);
    const all = [...new Set([...names, ...rivals])];
    return all.every((one) => all.every((other) => mayBeSame(one, other))) ? agent.id : undefined;
  };
}
