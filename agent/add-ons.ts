/** Gathers koffi's native add-on for every kind of host, whichever kind builds the agent. */
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { familySync, GLIBC } from 'detect-libc';
import {
  ARCHITECTURES,
  C_LIBRARIES,
  OWN_ADD_ON_FILE,
  addOnFile,
} from './src/platform/linux/kernel/add-on-files';
import { WINDOWS_ADD_ON_FILE, WINDOWS_ARCHITECTURE } from './src/platform/windows/add-on-file';

const ROOT = join(__dirname, '..');
const CACHE = join(ROOT, 'node_modules/.cache/redoubt-add-ons');
/** What koffi calls the folder of each build. */
const KOFFI_FOLDERS = { glibc: 'linux', musl: 'musl' };

/** A global install from git hands its flags down, and `--force` lifts npm's check of the processor. */
const INSTALL =
  'npm ci --prefix . --force --global=false --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error';

const CURE = 'Mend what npm reports above, then run: npm run build -w agent';

export function copyAddOns(destination: string): void {
  // A running agent has the old file mapped, and writing into it would crash that agent.
  for (const name of fs.readdirSync(destination)) {
    if (/^koffi.*\.node$/.test(name)) fs.rmSync(join(destination, name));
  }
  for (const architecture of ARCHITECTURES) {
    const source = packageFolder(`@koromix/koffi-linux-${architecture}`);
    if (!source) {
      console.error(
        `Cannot fetch koffi's add-on for ${architecture}, so this build cannot suspend on such hosts. ${CURE}`,
      );
      continue;
    }
    for (const library of C_LIBRARIES) {
      fs.copyFileSync(
        join(source, `${KOFFI_FOLDERS[library]}_${architecture}`, 'koffi.node'),
        join(destination, addOnFile(architecture, library)),
      );
    }
  }
  const windows = packageFolder(`@koromix/koffi-win32-${WINDOWS_ARCHITECTURE}`);
  if (windows) {
    fs.copyFileSync(
      join(windows, `win32_${WINDOWS_ARCHITECTURE}`, 'koffi.node'),
      join(destination, WINDOWS_ADD_ON_FILE),
    );
  } else {
    console.error(
      `Cannot fetch koffi's add-on for Windows, so this build cannot run there. ${CURE}`,
    );
  }
  const own = join(destination, addOnFile(process.arch, familySync() ?? GLIBC));
  if (fs.existsSync(own)) fs.copyFileSync(own, join(destination, OWN_ADD_ON_FILE));
  const licence = join(ROOT, 'node_modules/koffi/LICENSE.txt');
  fs.copyFileSync(licence, join(destination, 'koffi.LICENSE.txt'));
}

/** npm installs only this machine's package. Another is fetched once, and checked against the lock. */
function packageFolder(name: string): string | undefined {
  const path = `node_modules/${name}`;
  if (fs.existsSync(join(ROOT, path))) return join(ROOT, path);

  const lock = JSON.parse(fs.readFileSync(join(ROOT, 'package-lock.json'), 'utf8')) as {
    packages: Record<string, { version: string; integrity: string }>;
  };
  const { version, integrity } = lock.packages[path] ?? {};
  const cached = join(CACHE, `${name.replace('/', '+')}@${version}`);
  if (fs.existsSync(cached)) return cached;

  fs.mkdirSync(CACHE, { recursive: true });
  const work = fs.mkdtempSync(join(CACHE, 'fetching-'));
  try {
    const manifest = { dependencies: { [name]: version } };
    const packages = { '': manifest, [path]: { version, integrity } };
    fs.writeFileSync(join(work, 'package.json'), JSON.stringify(manifest));
    fs.writeFileSync(
      join(work, 'package-lock.json'),
      JSON.stringify({ lockfileVersion: 3, packages }),
    );
    const { status } = spawnSync(INSTALL, {
      cwd: work,
      stdio: ['ignore', 'ignore', 'inherit'],
      shell: true,
    });
    if (status !== 0) return undefined;
    fs.renameSync(join(work, path), cached);
  } catch (error) {
    // Another build may have got there first.
    if (!fs.existsSync(cached)) throw error;
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
  }
  return cached;
}
