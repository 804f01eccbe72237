import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { freePort } from '../../tooling/ports';
import { npm } from './packed';
import type { World } from './world';

/** A remote's own repository, as its team works in it. What it runs ends with the world. */
export class Repository {
  constructor(
    private readonly world: World,
    readonly folder: string,
  ) {}

  install() {
    return npm(this.folder, 'install', '--prefer-offline', '--no-audit');
  }

  run(line: string, env: Record<string, string> = {}) {
    return this.world.run(line, env, this.folder);
  }

  write(path: string, text: string) {
    writeFileSync(join(this.folder, path), text);
  }

  change(path: string, from: string | RegExp, to: string) {
    const text = readFileSync(join(this.folder, path), 'utf8');
    expect(text).toMatch(from);
    this.write(path, text.replace(from, to));
  }

  /** `npm run dev`, and the address that it prints. */
  async develop(env: Record<string, string> = {}) {
    const terminal = this.run(`npm run dev -- --port ${await freePort()}`, env);
    const [, url] = await terminal.prints(/open (http:\S+)\n/);
    return { url, stop: () => terminal.stop() };
  }
}
