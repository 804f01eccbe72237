/** Makes values for a JSON Schema: mostly ones that it allows, and of those the ones that break programs. */
import fc from 'fast-check';

export interface Schema {
  type?: string | string[];
  format?: string;
  pattern?: string;
  enum?: unknown[];
  const?: unknown;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

/** What a field of this name is usually given, such as the ids of things that exist. */
export type Usual = (name: string, schema: Schema) => fc.Arbitrary<unknown> | undefined;

/** JSON.stringify cannot write that depth, so `textOf` puts it in the place of this. */
const DEEP = '<nested 20,000 deep>';

export function textOf(value: unknown): string {
  const deep = `${'{"a":['.repeat(10_000)}${']}'.repeat(10_000)}`;
  return JSON.stringify(value).replaceAll(`"${DEEP}"`, deep);
}

// None of these is a URL or a host's name, so the server has nobody to call.
const TEXTS = [
  'a\0b',
  '\0',
  '/srv/\0',
  '\ud800',
  '/\udc00',
  '',
  ' ',
  "'",
  '"',
  '\\',
  '%_',
  '\r\n',
  '😀',
  'İ',
  '__proto__',
  'constructor',
  '$1',
  '(*',
  'C:\\',
  '/',
];
const TIMES = [
  '0000-01-01T00:00:00Z',
  '9999-12-31T23:59:59.999Z',
  '2026-03-01T10:00:00Z',
  '1969-12-31T23:59:59+14:00',
];
const DAYS = ['0000-01-01', '9999-12-31', '2026-03-01'];
const NUMBERS = [0, 1, -1, 7, 2 ** 31, 2 ** 53 - 1, -(2 ** 53 - 1)];
const ANYTHING = fc.constantFrom<unknown>(
  null,
  true,
  1.5,
  1e308,
  [],
  {},
  { 'a\0': '\ud800' },
  DEEP,
  { deep: DEEP },
  [DEEP],
  ...TEXTS.slice(0, 4),
);

/** Three bytes each, and too varied to be compressed into an index entry. */
function longText(length: number): string {
  const character = (_: unknown, n: number) =>
    String.fromCharCode(0x4e00 + ((n * n * 7919 + n) % 20_011));
  return `/${Array.from({ length: length - 1 }, character).join('')}`;
}

function texts({
  format,
  pattern,
  minLength = 0,
  maxLength = 5000,
}: Schema): fc.Arbitrary<unknown> {
  if (format === 'date-time') return fc.constantFrom(...TIMES);
  if (format === 'date') return fc.constantFrom(...DAYS);
  if (format === 'uuid') return fc.uuid({ version: 4 });
  const shape = new RegExp(pattern ?? '', 'u');
  const allowed = [
    ...TEXTS,
    longText(Math.min(maxLength, 5000)),
    '123456',
    '2026-03',
    'a\0@example.com',
    'a'.repeat(64),
  ].filter((text) => text.length >= minLength && shape.test(text));
  return fc.oneof(
    fc.constantFrom('plain text'.slice(0, maxLength)),
    fc.constantFrom(...(allowed.length ? allowed : TEXTS)),
  );
}

function numbers({ type, minimum = -1e308, maximum = 1e308 }: Schema): fc.Arbitrary<unknown> {
  const all = [minimum, maximum, ...NUMBERS, ...(type === 'number' ? [0.5, 1e-320] : [])];
  return fc.constantFrom(...all.filter((number) => number >= minimum && number <= maximum));
}

function objects(
  { properties = {}, required = [], additionalProperties }: Schema,
  usual: Usual,
): fc.Arbitrary<unknown> {
  const names = Object.keys(properties);
  if (!names.length) {
    const values =
      typeof additionalProperties === 'object' ? valuesOf(additionalProperties, usual) : ANYTHING;
    return fc.dictionary(fc.constantFrom('key', ...TEXTS), values, { maxKeys: 2 });
  }
  // A few of the optional ones at a time, so that one wrong value does not hide all the others.
  const optional = names.filter((name) => !required.includes(name));
  return fc
    .subarray(optional, { maxLength: Math.min(optional.length, 4) })
    .chain((chosen) =>
      fc.record(
        Object.fromEntries(
          [...required, ...chosen].map((name) => [
            name,
            valuesOf(properties[name] ?? {}, usual, name),
          ]),
        ),
      ),
    );
}

function allowedBy(schema: Schema, usual: Usual, name: string): fc.Arbitrary<unknown> {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((choice) => allowedBy(choice, usual, name)));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if ('const' in schema) return fc.constant(schema.const);
  if (schema.type === 'array') {
    const minLength = schema.minItems ?? 0;
    return fc.array(allowedBy(schema.items ?? {}, usual, name), {
      minLength,
      maxLength: minLength + 2,
    });
  }
  const known = usual(name, schema);
  if (known) return known;
  if (schema.allOf)
    return allowedBy(Object.assign({ ...schema, allOf: undefined }, ...schema.allOf), usual, name);
  if (schema.type === 'string') return texts(schema);
  if (schema.type === 'integer' || schema.type === 'number') return numbers(schema);
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'null') return fc.constant(null);
  return schema.type === 'object' ? objects(schema, usual) : ANYTHING;
}

export function valuesOf(schema: Schema, usual: Usual, name = ''): fc.Arbitrary<unknown> {
  return fc.oneof(
    { weight: 30, arbitrary: allowedBy(schema, usual, name) },
    { weight: 1, arbitrary: ANYTHING },
  );
}
