/** Many rules, of which a process is tried against few. */
import { addTo } from '../multimap';
import { HashIndex, type HashSet } from './hashes';
import { factsOf, matches, type CompiledRule, type Facts, type Subject } from './match';
import type { PathPattern } from './paths';

const FIELDS = [
  'path',
  'script',
  'signer',
  'hostname',
  'parentPath',
  'parentHash',
  'parentSigner',
  'hash',
] as const;
type Field = (typeof FIELDS)[number];

/** Rules by the text that they ask for in one field, or by the folder that they ask for. */
class FieldIndex {
  private readonly positions = new Map<string, number[]>();
  private readonly folderLengths = new Set<number>();

  add({ text, isFolder }: PathPattern, position: number): void {
    addTo(this.positions, text, position);
    if (isFolder) this.folderLengths.add(text.length);
  }

  /** Adds the lists of rules that the text may match. */
  collect(text: string | undefined, lists: Set<number[] | undefined>): void {
    if (text === undefined || this.positions.size === 0) return;
    lists.add(this.positions.get(text));
    for (const length of this.folderLengths) {
      const last = text[length - 1];
      if (last === '/' || last === '\\') lists.add(this.positions.get(text.slice(0, length)));
    }
  }
}

/** The conditions under any one of which the rule can be filed, as all of them must hold. */
function keysOf({ path, script, signer, hostname, parent }: CompiledRule): [Field, PathPattern][] {
  const whole = (text?: string): PathPattern | undefined =>
    text === undefined ? undefined : { text, isFolder: false };
  const keys: [Field, PathPattern | undefined][] = [
    ['path', path],
    ['script', script],
    ['signer', whole(signer)],
    ['parentPath', parent?.path],
    ['parentHash', whole(parent?.sha256)],
    ['parentSigner', whole(parent?.signer)],
    ['hostname', hostname?.text.includes('*') ? undefined : whole(hostname?.text)],
  ];
  return keys.filter((key): key is [Field, PathPattern] => !!key[1]);
}

export class AllowList<Rule extends CompiledRule = CompiledRule> {
  readonly namesHashes: boolean;
  readonly namesParentHashes: boolean;
  private readonly namesParents: boolean;
  private readonly byHash: HashIndex;
  private readonly by = Object.fromEntries(
    FIELDS.map((field) => [field, new FieldIndex()]),
  ) as Record<Field, FieldIndex>;

  constructor(readonly rules: Rule[]) {
    this.namesHashes = rules.some(({ hashes }) => hashes);
    this.namesParents = rules.some(({ parent }) => parent);
    this.namesParentHashes = rules.some(({ parent }) => parent?.sha256);

    const hashSets = new Map<number, HashSet>();
    const keys = rules.map((rule) => (rule.hashes ? [] : keysOf(rule)));
    const uses = new Map<string, number>();
    const usesOf = ([, { text }]: [Field, PathPattern]): number => uses.get(text) ?? 0;
    for (const key of keys.flat()) uses.set(key[1].text, usesOf(key) + 1);

    rules.forEach(({ hashes }, position) => {
      if (hashes) hashSets.set(position, hashes);
      for (const text of hashes?.others ?? [])
        this.by.hash.add({ text, isFolder: false }, position);
      // The rarest, so that many scripts of one interpreter are told apart by the script.
      const [rarest] = keys[position]?.sort((one, other) => usesOf(one) - usesOf(other)) ?? [];
      if (rarest) this.by[rarest[0]].add(rarest[1], position);
    });
    this.byHash = new HashIndex(hashSets);
  }

  /** The first rule that allows it. */
  find(subject: Subject, now: number): Rule | undefined {
    if (this.rules.length === 0) return undefined;
    const facts = factsOf(subject, this.namesParents);
    let first = Infinity;
    for (const positions of this.candidates(facts)) {
      for (const position of positions ?? []) {
        if (position >= first) break;
        if (matches(this.rules[position] as Rule, facts, now)) first = position;
      }
    }
    return first === Infinity ? undefined : this.rules[first];
  }

  /** Lists of positions, each in rising order. */
  private candidates(facts: Facts): Set<number[] | undefined> {
    const { program, parents, hash } = facts;
    const lists = new Set([hash?.bytes && this.byHash.positionsOf(hash.bytes)]);
    this.by.hash.collect(hash?.text, lists);
    this.by.path.collect(program.path, lists);
    this.by.script.collect(program.script, lists);
    this.by.signer.collect(program.signer, lists);
    this.by.hostname.collect(facts.hostname, lists);
    for (const parent of facts.throughChildren ? [program, ...parents] : parents) {
      this.by.parentPath.collect(parent.path, lists);
      this.by.parentPath.collect(parent.script, lists);
      this.by.parentHash.collect(parent.sha256, lists);
      this.by.parentSigner.collect(parent.signer, lists);
    }
    return lists;
  }
}
