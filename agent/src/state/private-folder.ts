import fs from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { errorCode } from '../failure';
import type { SecretStore } from '../platform/secret-store';

/** A folder in the platform's secret store. It need not exist yet. */
export class PrivateFolder {
  constructor(
    readonly store: SecretStore,
    readonly path: string,
  ) {}

  /** The folder that takes this one's files while its disk is full, if it exists. */
  get fallback(): PrivateFolder | undefined {
    const path = this.store.fallbackOf(this.path);
    return path === undefined ? undefined : new PrivateFolder(this.store, path);
  }

  pathOf(name: string): string {
    return join(this.path, name);
  }

  child(...names: string[]): PrivateFolder {
    return new PrivateFolder(this.store, join(this.path, ...names));
  }

  make(): void {
    this.store.makeFolder(this.path);
  }

  makeFallback(): PrivateFolder | undefined {
    this.store.makeFallback(this.path);
    return this.fallback;
  }

  has(name: string): boolean {
    return fs.existsSync(this.pathOf(name));
  }

  readText(name: string): string {
    return this.store.read(this.pathOf(name));
  }

  /** Undefined when the file is missing or does not hold what the schema describes. */
  readJson<Value>(name: string, schema: z.ZodType<Value>): Value | undefined {
    try {
      return schema.safeParse(JSON.parse(this.readText(name))).data;
    } catch (error) {
      if (error instanceof SyntaxError || errorCode(error) === 'ENOENT') return undefined;
      throw error;
    }
  }

  writeText(name: string, text: string): void {
    this.store.write(this.pathOf(name), text);
  }

  writeJson(name: string, value: unknown): void {
    this.writeText(name, `${JSON.stringify(value, null, 2)}\n`);
  }

  remove(name: string): void {
    fs.rmSync(this.pathOf(name), { force: true });
  }
}
