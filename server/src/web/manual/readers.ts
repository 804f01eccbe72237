/** A section of the manual's index, with the pages that it links to. */
export interface Reader {
  heading: string;
  names: string[];
}

export function readersIn(index: string): Reader[] {
  return index
    .split(/^## /m)
    .slice(1)
    .map((section) => ({
      heading: section.slice(0, section.indexOf('\n')),
      names: [...section.matchAll(/\]\((?:\/docs\/)?([\w-]+)(?:\.md)?\)/g)].flatMap(
        ([, name]) => name ?? [],
      ),
    }));
}
