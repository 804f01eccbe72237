import { readText, writeText } from '../core/storage';

/** Holds an organization's id. It survives logout, so that the sign-in page keeps the brand. */
const BRAND_ENTRY = 'brand';

export function storeBrandOrganization(id: string | null): void {
  writeText(BRAND_ENTRY, id);
}

/** Whose brand applies before sign-in: the one that a mailed link names, else the last. */
export function brandOrganization(): string | null {
  const linked = new URLSearchParams(window.location.search).get('brand');
  if (linked) storeBrandOrganization(linked);
  return readText(BRAND_ENTRY);
}
