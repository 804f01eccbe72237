export function split(path: string): { parent: string; name: string } {
  const cut = path.lastIndexOf(path.startsWith('/') ? '/' : '\\') + 1;
  return { parent: path.slice(0, cut), name: path.slice(cut) };
}

export function withoutExtension(name: string): string {
  const dot = name.lastIndexOf('.');
  return dot > 0 ? name.slice(0, dot) : name;
}

/** In lower case and without its dot. Empty if there is none. */
export function extensionOf(path: string): string {
  const { name } = split(path);
  return name.slice(withoutExtension(name).length + 1).toLowerCase();
}
