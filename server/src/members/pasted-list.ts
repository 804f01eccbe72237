import { inviteBody, type ImportResult } from '@redoubt/shared-contracts/members';
import { role as roleField, type Role } from '@redoubt/shared-contracts/organizations';
import { cut } from '../database/text';
import { ANY_SEPARATOR, readCells, readRows, type PastedRow } from './pasted-rows';

type Place = Pick<PastedRow, 'line' | 'text'>;

export interface ListedPerson extends Place {
  email: string;
  first_name: string;
  last_name: string;
  role?: Role;
}

/** What one row, or one part of a row, says of a person, not yet checked. */
interface Entry {
  text: string;
  /** An address, with or without a name beside it. */
  mailbox: string;
  name?: string;
  first_name?: string;
  last_name?: string;
  role?: string;
}

/** Matched against a heading's letters alone, in lower case. */
const HEADINGS = {
  mailbox: /^(work|primary|user|contact)?(e?mail(add?ress?e?s?)?|courriel|correo|adressee?mail)$/,
  first_name: /^(first(name)?|givenname|forename|vorname|prénom)$/,
  last_name: /^(last(name)?|surname|familyname|nachname|nom|apellidos?)$/,
  name: /^((full|display)?name|nombre)$/,
  role: /^(role|rolle|rôle|rol)$/,
};
type Columns = Partial<Record<keyof typeof HEADINGS, number>>;

const hasAddress = (text: string): boolean => text.includes('@');
const roleOf = (text = ''): Role | undefined =>
  roleField.safeParse(text.toLowerCase().replace('administrator', 'admin')).data;

function columnsOf({ cells }: PastedRow): Columns | undefined {
  if (cells.some(hasAddress)) return undefined;
  const headings = cells.map((cell) => cell.normalize().toLowerCase().replace(/\P{L}/gu, ''));
  const found = Object.entries(HEADINGS)
    .map(([field, pattern]) => [field, headings.findIndex((text) => pattern.test(text))] as const)
    .filter(([, index]) => index >= 0);
  const columns: Columns = Object.fromEntries(found);
  return columns.mailbox === undefined ? undefined : columns;
}

function entryByColumns({ text, cells }: PastedRow, columns: Columns): Entry {
  const fields = Object.entries(columns).map(([field, index]) => [field, cells[index]] as const);
  const entry: Partial<Entry> = Object.fromEntries(fields);
  // Beside a column of first names, "Name" is the family name.
  const isSurname = columns.first_name !== undefined && columns.last_name === undefined;
  return {
    ...entry,
    ...(isSurname && { last_name: entry.name }),
    text,
    mailbox: entry.mailbox ?? '',
  };
}

/** One cell for each address, also where only commas or spaces lie between them. */
function apart(cell: string): string[] {
  const isSeveral = (text: string): boolean => /@.*@/.test(text) && !/^[^<]*<[^<>]*>$/.test(text);
  if (!isSeveral(cell)) return [cell.replace(/^[,;]+|(?<![,;])[,;]+$/g, '').trim()];
  return readCells(cell, ANY_SEPARATOR).cells.flatMap((part) =>
    isSeveral(part) ? part.split(part.includes('>') ? /(?<=>) ?/ : ' ') : part,
  );
}

function entriesByShape(row: PastedRow): Entry[] {
  const cells = row.cells.flatMap(apart).filter(Boolean);
  const [mailbox, ...more] = cells.filter(hasAddress);
  if (!mailbox) return [{ text: row.text, mailbox: '' }];

  if (!more.length) {
    // A number beside an address is a row number or a telephone.
    const words = cells.filter((cell) => cell !== mailbox && /\p{L}/u.test(cell));
    // Only in last place, since a name can be the same word.
    const role = roleOf(cells.at(-1)) && words.pop();
    const [first, second] = words;
    const entry = { text: row.text, mailbox, role };
    if (first && cells[0] === first && /^[^<]+</.test(mailbox)) {
      return [{ ...entry, mailbox: `${first}, ${mailbox}` }];
    }
    return [
      second ? { ...entry, first_name: first, last_name: second } : { ...entry, name: first },
    ];
  }

  const entries: Entry[] = [];
  for (const cell of cells) {
    const previous = entries.at(-1);
    if (previous && roleOf(cell)) previous.role = cell;
    else if (previous && !hasAddress(previous.mailbox) && /^[^<" ]+ ?</.test(cell)) {
      // "Doe, Jane <…>" without its quotes.
      previous.text = previous.mailbox = `${previous.mailbox}, ${cell}`;
    } else entries.push({ text: cell, mailbox: cell });
  }
  return entries;
}

function splitMailbox(mailbox: string): { email: string; name: string } {
  const word = /[<([]([^<>()[\]]*@[^<>()[\]]*)[>)\]]$/.exec(mailbox);
  // Without brackets, words beside an address could as well be a part of it that was mistyped.
  const email = (word?.[1] ?? mailbox).trim().replace(/^['"‘“]?(mailto:)?|['"’”.]+$/gi, '');
  const name = word
    ? mailbox
        .slice(0, word.index)
        .trim()
        .replace(/^['"‘“]|['"’”]$/g, '')
    : '';
  return { email, name: hasAddress(name) ? '' : name };
}

function splitName(name: string): [string, string] {
  const [family = '', given] = name.split(/ ?, ?/);
  if (given) return [given, family];
  const [first = '', ...rest] = name.split(' ');
  return [first, rest.join(' ')];
}

/** The person, or why the entry is none. */
function personOf(entry: Entry): Omit<ListedPerson, keyof Place> | string {
  if (!hasAddress(entry.mailbox)) return 'There is no e-mail address here';
  if (entry.mailbox.length > 1000) return 'This is too long to be a name and an address';
  const role = roleOf(entry.role);
  if (entry.role && !role)
    return `${cut(entry.role, 50)} is not a role. Use admin, analyst or viewer.`;

  const { email, name } = splitMailbox(entry.mailbox);
  const [first_name, last_name] =
    entry.first_name || entry.last_name
      ? [entry.first_name, entry.last_name]
      : splitName(name || entry.name || '');
  const { data, error } = inviteBody.safeParse({ email, first_name, last_name });
  if (data) return { ...data, role };
  return error.issues.some((issue) => issue.path[0] === 'email')
    ? 'This is not an address such as name@example.com'
    : 'A name may have 200 characters at most';
}

/** Every row ends up as people, as a header, or among the rejected with its reason. */
export function readPastedList(text: string): {
  people: ListedPerson[];
  rejected: ImportResult['rejected'];
} {
  const people = new Map<string, ListedPerson>();
  const rejected: ImportResult['rejected'] = [];
  let table: { columns: Columns; separators: string } | undefined;

  for (const row of readRows(text, () => table?.separators)) {
    const header = columnsOf(row);
    if (header) table = row.cells.length > 1 ? { ...row, columns: header } : undefined;
    // The second is how Excel names its separator.
    if (header || /^sep=.?$/i.test(row.text)) continue;

    // A To line pasted under a table is not one of its rows.
    const isTabular =
      row.cells.length > 1 && row.cells.filter((cell) => cell.includes('<')).length < 2;
    const entries = table && isTabular ? [entryByColumns(row, table.columns)] : entriesByShape(row);
    for (const entry of entries) {
      const place = { line: row.line, text: cut(entry.text, 300) };
      const person = personOf(entry);
      if (typeof person === 'string') {
        rejected.push({ ...place, reason: person });
        continue;
      }
      const twin = people.get(person.email);
      if (twin) rejected.push({ ...place, reason: `This address is already on line ${twin.line}` });
      else people.set(person.email, { ...place, ...person });
    }
  }
  return { people: [...people.values()], rejected };
}
