/** Pages of the manual that are written from the OpenAPI document: an index, and one for each topic. */
import { fieldsOf, type Field, type Schema } from './api-fields';
import { anchorFor, type Page } from './render';

type Content = { content?: Record<string, { schema?: Schema }> };

interface Operation {
  summary?: string;
  description?: string;
  tags?: string[];
  parameters?: {
    name: string;
    in: string;
    required?: boolean;
    description?: string;
    schema?: Schema;
  }[];
  requestBody?: Content;
  responses?: Record<string, Content>;
}

export interface ApiDocument {
  paths: Record<string, Record<string, Operation>>;
}

type Call = Operation & { title: string; topic: string; hasTwin: boolean };

export const API_REFERENCE = { name: 'api-reference', title: 'API reference', markdown: '' };

const WIPER = '/wiper';

const literal = (text: string): string => text.replace(/[\\*_|[\]]/g, '\\$&');
export const prose = (text = ''): string =>
  text.replace(/`[^`]*`|[^`]+/g, (part) => (part.startsWith('`') ? part : literal(part)));

export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function fieldTable(title: string, fields: Field[], { marksRequired = true } = {}): string[] {
  const rows = fields.map(({ name, types, notes, required }) => [
    `\`${name}\``,
    literal(types.join(', ')),
    prose([...(required && marksRequired ? ['Required'] : []), ...notes].join('. ')),
  ]);
  return rows.length > 0 ? [table([title, 'Type', 'Notes'], rows)] : [];
}

const fieldsIn = (given: Content | undefined): Field[] =>
  fieldsOf(given?.content?.['application/json']?.schema ?? {});

function describe({
  title,
  summary,
  description,
  hasTwin,
  parameters = [],
  requestBody,
  responses,
}: Call): string[] {
  const given = parameters.flatMap(({ name, in: place, required, description, schema }) =>
    fieldsOf({
      properties: { [name]: { description, ...schema } },
      required: required ? [name] : [],
    }).map((field) => ({ ...field, notes: [`In the ${place}`, ...field.notes] })),
  );
  return [
    `## ${literal(title)}`,
    `${prose(summary)}. ${prose(description)}${hasTwin ? ` The wiper variant has the same call under \`${WIPER}\`.` : ''}`,
    ...fieldTable('Parameter', given),
    ...fieldTable('In the body', fieldsIn(requestBody)),
    ...fieldTable(
      'In the answer',
      fieldsIn(responses?.['200']).filter(({ name }) => name !== 'success'),
      { marksRequired: false },
    ),
  ];
}

export function callsIn({ paths }: ApiDocument): Call[] {
  return Object.entries(paths)
    .filter(([path]) => !path.startsWith(`${WIPER}/`) || !(path.slice(WIPER.length) in paths))
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        ...operation,
        title: `${method.toUpperCase()} ${path}`,
        topic: operation.tags?.[0] ?? 'Other',
        hasTwin: WIPER + path in paths,
      })),
    );
}

export function referencePages(document: ApiDocument): Page[] {
  const calls = callsIn(document);
  const topics = [...new Set(calls.map(({ topic }) => topic))].sort().map((topic) => {
    const name = `${API_REFERENCE.name}-${anchorFor(topic)}`;
    const own = calls.filter((call) => call.topic === topic);
    const links = own.map(({ title, summary }) => [
      `[\`${title}\`](${name}#${anchorFor(title)})`,
      prose(summary),
    ]);
    const markdown = [
      `# ${topic}`,
      `[All calls](${API_REFERENCE.name})`,
      ...own.flatMap(describe),
    ].join('\n\n');
    return {
      page: { name, title: topic, markdown },
      listing: `## ${topic}\n\n${table(['Call', 'Does'], links)}`,
    };
  });
  const lead =
    'Every path is below `/api`. [API](api) has the rules that the calls share, and [openapi.json](/api/openapi.json) is the same for programs.';
  const markdown = [`# ${API_REFERENCE.title}`, lead, ...topics.map(({ listing }) => listing)].join(
    '\n\n',
  );
  return [{ ...API_REFERENCE, markdown }, ...topics.map(({ page }) => page)];
}
