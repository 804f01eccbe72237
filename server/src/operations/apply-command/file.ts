/** Reads a configuration file, and finds the line of anything in it. JSON is read as the YAML that it is. */
import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import type {
  ConfigurationDocument,
  ConfigurationProblem,
} from '@redoubt/shared-contracts/configuration';
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Document,
  type YAMLError,
} from 'yaml';
import { reasonOf, StartupError } from '../../core/startup-error';
import { textOf } from '../../intake/shipped-logs/reading/decode';

/** Enough for every customer to use many anchors, and too few for a file that expands without end. */
const MAX_ALIASES = 100_000;

const BACKSLASH =
  'In double quotes a backslash starts an escape. Put a Windows path in single quotes, or double each backslash.';

const WORDINGS: Partial<Record<YAMLError['code'], string>> = {
  BAD_DQ_ESCAPE: BACKSLASH,
  DUPLICATE_KEY: 'This key is given twice.',
  MULTIPLE_DOCS: 'A second document starts here. A file holds one.',
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
};

export interface Mistake {
  line: number;
  message: string;
}

export interface ConfigurationFile {
  /** Those of syntax. With any, the document is empty. */
  mistakes: Mistake[];
  document: ConfigurationDocument;
  locate: (problem: ConfigurationProblem) => Mistake;
}

/** Of the deepest part of the path that the file has. */
function offsetOf(yaml: Document, path: ConfigurationProblem['path']): number {
  let node: unknown = yaml.contents;
  let offset = yaml.contents?.range?.[0] ?? 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(yaml);
    const pair = isMap(node) ? pairIn(yaml, node, String(key)) : undefined;
    const item = isSeq(node) ? node.items[Number(key)] : undefined;
    const start = pair?.key ?? item;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return offset;
}

/** Also in the maps that `<<` merges in. */
function pairIn(
  yaml: Document,
  node: unknown,
  key: string,
): { key: unknown; value: unknown } | undefined {
  if (isAlias(node)) return pairIn(yaml, node.resolve(yaml), key);
  if (isSeq(node)) return node.items.map((item) => pairIn(yaml, item, key)).find(Boolean);
  if (!isMap(node)) return undefined;
  const named = (name: string): { key: unknown; value: unknown } | undefined =>
    node.items.find((pair) => isScalar(pair.key) && pair.key.source === name);
  return named(key) ?? pairIn(yaml, named('<<')?.value, key);
}

/** What YAML accepts, and would turn into something that was not meant. */
function misreadings(yaml: Document): { offset: number; message: string }[] {
  const found: { offset: number; message: string }[] = [];
  const anchors = new Set<string>();
  visit(yaml, (_key, node) => {
    if (!isNode(node)) return;
    const report = (message: string): unknown =>
      found.push({ offset: node.range?.[0] ?? 0, message });
    if (node.anchor) anchors.add(node.anchor);
    if (isAlias(node) && !anchors.has(node.source))
      report(`No anchor &${node.source} comes before this. Put text that starts with * in quotes.`);
    if (!isScalar(node)) return;
    if (typeof node.value === 'number' && !Number.isFinite(node.value))
      report('Give a finite number.');
    if (typeof node.value !== 'string') return;
    if (node.value.includes('\uFFFD')) report('This text is not UTF-8. Save the file as UTF-8.');
    if (
      node.type === 'QUOTE_DOUBLE' &&
      /^[a-z]:[\\\p{Cc}]/iu.test(node.value) &&
      /\p{Cc}/u.test(node.value)
    )
      report(BACKSLASH);
  });
  return found;
}

export function parseFile(source: string): ConfigurationFile {
  const lineCounter = new LineCounter();
  const yaml = parseDocument(source, {
    lineCounter,
    merge: true,
    prettyErrors: false,
    logLevel: 'error',
  });
  const at = (offset: number, message: string): Mistake => ({
    line: Math.max(1, lineCounter.linePos(offset).line),
    message,
  });
  const locate = ({ path, message }: ConfigurationProblem): Mistake =>
    at(offsetOf(yaml, path), message);
  const refused = (mistakes: Mistake[]): ConfigurationFile => ({ mistakes, document: {}, locate });

  // After a mistake of syntax, the parser's further complaints are mostly its echo.
  const [error] = [
    ...yaml.errors,
    ...yaml.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ];
  if (error)
    return refused([
      at(error.pos[0], WORDINGS[error.code] ?? `This is not valid YAML or JSON: ${error.message}.`),
    ]);
  if (!isMap(yaml.contents))
    return refused([at(0, 'This is no configuration. One starts with "version: 1".')]);
  const misread = misreadings(yaml).map(({ offset, message }) => at(offset, message));
  if (misread.length) return refused(misread);

  try {
    const all = yaml.toJS({ maxAliasCount: MAX_ALIASES }) as ConfigurationDocument;
    // Keys that start with x- only hold anchors. Through JSON, since an anchor can hold itself.
    const json = JSON.stringify(
      Object.fromEntries(Object.entries(all).filter(([key]) => !key.startsWith('x-'))),
    );
    return { mistakes: [], document: JSON.parse(json) as ConfigurationDocument, locate };
  } catch (cause) {
    return refused([at(0, `Its anchors cannot be resolved: ${reasonOf(cause).split('\n')[0]}.`)]);
  }
}

export async function readConfigurationFile(path: string): Promise<ConfigurationFile> {
  const bytes = path === '-' ? process.stdin : createReadStream(path);
  const source = await text(textOf(bytes)).catch((error: unknown) => {
    throw new StartupError(`${path} cannot be read (${reasonOf(error)})`, 'Nothing was changed');
  });
  // The parser ends no line at a lone carriage return.
  return parseFile(source.replace(/\r\n?/g, '\n'));
}

/** The variables that the document names, and no others. */
export function secretsFor(value: unknown, environment: NodeJS.ProcessEnv): Record<string, string> {
  const secrets: Record<string, string> = {};
  function collect(part: unknown): void {
    if (typeof part !== 'object' || !part) return;
    const name = 'env' in part && typeof part.env === 'string' ? part.env : '';
    const secret = environment[name];
    if (typeof secret === 'string') secrets[name] = secret;
    Object.values(part).forEach(collect);
  }
  collect(value);
  return secrets;
}
