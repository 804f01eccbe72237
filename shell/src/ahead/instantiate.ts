import type { RenderedAhead } from '@redoubt/shared-contracts/rendered-ahead';

function valueAt(facts: object, path: string): unknown {
  return path
    .split('.')
    .reduce<unknown>((value, key) => (value as Record<string, unknown> | null)?.[key], facts);
}

/** The case that fits `facts`. Its blanks are filled after parsing, so a value can never become markup. */
export function instantiate({ cases }: RenderedAhead, facts: object): DocumentFragment | undefined {
  const fitting = cases.find(({ when }) =>
    Object.entries(when).every(([path, value]) => valueAt(facts, path) === value),
  );
  if (!fitting) return undefined;
  const template = document.createElement('template');
  template.innerHTML = fitting.html;
  for (const element of template.content.querySelectorAll('*')) {
    for (const node of [...element.attributes, ...element.childNodes]) {
      if (!node.nodeValue?.includes('{{')) continue;
      node.nodeValue = node.nodeValue.replace(/{{([\w.]+)}}/g, (_blank, path: string) =>
        String(valueAt(facts, path)),
      );
    }
  }
  return template.content;
}
