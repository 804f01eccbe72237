/** Small programs for Windows, built for a test with mingw-w64. */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import type { Wine } from '../../../tooling/wine';

/** It does nothing for two minutes, whatever its name and arguments. */
export function buildIdleProgram(wine: Wine, path: string, originalName?: string) {
  const resource = join(wine.folder, 'version.o');
  if (originalName) {
    const input = `1 VERSIONINFO {
      BLOCK "StringFileInfo" { BLOCK "040704B0" { VALUE "OriginalFilename", "${originalName}" } }
      BLOCK "VarFileInfo" { VALUE "Translation", 0x407, 1200 }
    }`;
    execFileSync('x86_64-w64-mingw32-windres', ['--preprocessor=cat', '-J', 'rc', '-o', resource], {
      input,
    });
  }
  const input = '__declspec(dllimport) void Sleep(unsigned); int main() { Sleep(120000); }';
  const words = [...(originalName ? [resource] : []), '-x', 'c', '-', '-o', wine.pathOf(path)];
  execFileSync('x86_64-w64-mingw32-gcc', words, { input });
}

export function buildEtwStandIn(wine: Wine) {
  const source = join(__dirname, '../platform/windows/etw/stand-in.c');
  const library = wine.pathOf('C:\\windows\\system32\\etw-stand-in.dll');
  execFileSync('x86_64-w64-mingw32-gcc', ['-shared', '-Wall', '-Werror', '-o', library, source]);
  fs.mkdirSync(wine.pathOf('C:\\etw\\sessions'), { recursive: true });
}

/** Changes the prefix's copy of a bundle, as the product has no setting for this. */
export function withEtwStandIn(wine: Wine, bundle: string) {
  const built = fs.readFileSync(wine.pathOf(bundle), 'utf8');
  const changed = built.replace(/(TRACE_LIBRARY\s*=\s*)"advapi32\.dll"/, '$1"etw-stand-in.dll"');
  if (changed === built) throw new Error(`${bundle} does not name a library for ETW.`);
  fs.writeFileSync(wine.pathOf(bundle), changed);
  return bundle;
}
