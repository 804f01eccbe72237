// @ts-check
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Debian keeps the server's programs off the PATH. */
const DEBIAN = '/usr/lib/postgresql';
const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort().reverse() : [];

/** The folder that holds PostgreSQL's programs, if it is installed. */
export const programs = [
  ...(process.env.PATH ?? '').split(delimiter),
  ...versions.map((version) => join(DEBIAN, version, 'bin')),
].find((folder) => ['initdb', 'postgres'].every((name) => existsSync(join(folder, name))));
