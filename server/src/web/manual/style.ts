import { colourOf } from '@redoubt/shared-contracts/colour';

/** A brand's hue, at a lightness that keeps links readable in either theme. */
export function accentStyle(accent: string | null | undefined): string {
  const colour = colourOf(accent ?? '');
  if (!colour) return '';
  const at = (lightness: number): string => `oklch(from ${colour} ${lightness} min(c, 0.12) h)`;
  return `
  @supports (color: ${at(0.5)}) {
    :root { --accent: light-dark(${at(0.45)}, ${at(0.78)}); }
  }`;
}

export const STYLE = `
  :root {
    color-scheme: light dark;
    --page: #ffffff;
    --panel: #f5f5f5;
    --line: #e0e0e0;
    --text: #242424;
    --accent: #115ea3;
  }
  @media (prefers-color-scheme: dark) {
    :root { --page: #1f1f1f; --panel: #292929; --line: #424242; --text: #ebebeb; --accent: #62abf5; }
  }
  * { box-sizing: border-box; }
  body {
    margin: 0;
    background: var(--page);
    color: var(--text);
    font: 16px/1.6 'Segoe UI', system-ui, sans-serif;
  }
  a { color: var(--accent); }
  nav { padding: 1.25rem 1rem; background: var(--panel); font-size: 0.9rem; }
  nav ul { display: none; margin: 0.25rem 0 0.75rem; padding: 0; list-style: none; }
  .reader { margin-bottom: 0; font-weight: 600; }
  nav .reader { display: none; padding-left: 0.75rem; font-size: 0.75rem; text-transform: uppercase; }
  nav a { display: block; padding: 0.35rem 0.75rem; border-radius: 4px; text-decoration: none; }
  nav li a, nav .home { color: inherit; }
  nav .home { font-size: 1.1rem; font-weight: 600; }
  nav img { max-width: 11.25rem; max-height: 3rem; margin-left: 0.75rem; border: 0; border-radius: 0; }
  nav a:hover, nav [aria-current] { background: var(--line); }
  nav [aria-current] { font-weight: 600; }
  main { min-width: 0; max-width: 62rem; padding: 1rem 1.25rem 4rem; overflow-wrap: break-word; }
  h1, h2, h3 { font-weight: 600; line-height: 1.25; }
  h2 { margin-top: 2.25rem; padding-bottom: 0.35rem; border-bottom: 1px solid var(--line); }
  code { font: 0.875em ui-monospace, Consolas, monospace; }
  :not(pre) > code { padding: 0.1em 0.3em; border-radius: 4px; background: var(--panel); }
  pre { padding: 1rem; overflow-x: auto; border-radius: 6px; background: var(--panel); }
  table { display: block; overflow-x: auto; border-collapse: collapse; font-size: 0.925rem; }
  table + table { margin-top: 1.5rem; }
  th, td { padding: 0.5rem 0.75rem; border-bottom: 1px solid var(--line); vertical-align: top; }
  th:not([align]) { text-align: left; }
  blockquote { margin-left: 0; padding-left: 1rem; border-left: 3px solid var(--accent); }
  img { max-width: 100%; border: 1px solid var(--line); border-radius: 6px; }
  @media (min-width: 56rem) {
    body { display: grid; grid-template-columns: 15.625rem 1fr; }
    nav { position: sticky; top: 0; height: 100vh; overflow-y: auto; }
    nav ul, nav .reader { display: block; }
    main { padding-inline: 3rem; }
  }
`;
