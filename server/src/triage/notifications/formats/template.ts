/**
 * A webhook's template is JSON whose strings are Liquid. Values are put in after the JSON has been
 * read, so no text can add a field or end a string.
 */
import { Context, Liquid, Output, toValue, toValueSync } from 'liquidjs';
import { reasonOf } from '../../../core/startup-error';

/** No tag that loops or reads a file, and no filter whose work can outgrow its input. */
const TAGS = ['if', 'unless', 'case'];
const FILTERS = [
  ...['append', 'prepend', 'default', 'upcase', 'downcase', 'capitalize', 'truncate'],
  ...['escape', 'url_encode', 'newline_to_br', 'first', 'last', 'join', 'map', 'size'],
];

const MAX_BODY_LENGTH = 100_000;
const TOO_LONG = `It comes to more than ${MAX_BODY_LENGTH.toLocaleString('en')} characters`;

const liquid = new Liquid({
  ownPropertyOnly: true,
  strictFilters: true,
  memoryLimit: 10 * MAX_BODY_LENGTH,
});
for (const name of Object.keys(liquid.tags)) if (!TAGS.includes(name)) delete liquid.tags[name];
for (const name of Object.keys(liquid.filters))
  if (!FILTERS.includes(name)) delete liquid.filters[name];

/** Its message is fit to show to whoever wrote the template. */
export class TemplateError extends Error {}

function explain(error: unknown, text: string): TemplateError {
  const reason = reasonOf(error).replace(/, line:\d+, col:\d+$/, '');
  if (reason.includes('memory alloc limit')) return new TemplateError(TOO_LONG);
  const hint = /^tag .* not found/.test(reason)
    ? ` The tags are ${TAGS.join(', ')}.`
    : reason.startsWith('undefined filter')
      ? ` The filters are ${FILTERS.join(', ')}.`
      : '';
  return new TemplateError(`In ${JSON.stringify(text.slice(0, 80))}: ${reason}.${hint}`);
}

function mapStrings(template: string, change: (text: string) => unknown): unknown {
  try {
    return JSON.parse(template, (_key, value: unknown) => {
      if (typeof value !== 'string') return value;
      try {
        return change(value);
      } catch (error) {
        throw error instanceof TemplateError ? error : explain(error, value);
      }
    });
  } catch (error) {
    if (error instanceof TemplateError) throw error;
    const hint = /"\s*:\s*\{[{%]/.test(template)
      ? ' Put each {{ }} inside double quotes. A number that stands alone there stays a number.'
      : '';
    throw new TemplateError(`It is not JSON: ${reasonOf(error)}.${hint}`);
  }
}

/** A string that is one `{{ }}` and nothing else takes the value's own type, or null if there is none. */
export function fillIn(template: string, values: object): unknown {
  // One context, so that the memory limit is for the whole template.
  const context = new Context(values, liquid.options, { sync: true }, { liquid });
  let length = 0;
  return mapStrings(template, (text) => {
    const parts = liquid.parse(text);
    const value: unknown =
      parts.length === 1 && parts[0] instanceof Output
        ? (toValue(toValueSync(parts[0].value.value(context))) ?? null)
        : liquid.renderSync(parts, context);
    length += JSON.stringify(value).length;
    if (length > MAX_BODY_LENGTH) throw new TemplateError(TOO_LONG);
    return value;
  });
}

export function unknownNames(template: string, values: object): string[] {
  const names = new Set<string>();
  mapStrings(template, (text) => {
    for (const name of liquid.globalFullVariablesSync(text))
      if (liquid.evalValueSync(name, values) === undefined) names.add(name);
  });
  return [...names];
}
