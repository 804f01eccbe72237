import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';

export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/**
 * An installed Chromium or Chrome; the build without windows needs a quarter less processor time.
 * Without one, Playwright uses the build that it downloads.
 */
export function findBrowser(): string | undefined {
  return (
    process.env.CHROMIUM_PATH ??
    findProgram('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome')
  );
}

export function findFirefox(): string | undefined {
  return process.env.FIREFOX_PATH ?? findProgram('firefox-esr', 'firefox');
}
