/** Makes a report of all that a remote can import, for each package that remotes build against. */
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  CompilerState,
  ConsoleMessageId,
  Extractor,
  ExtractorConfig,
  ExtractorLogLevel,
} from '@microsoft/api-extractor';
import ts from 'typescript';
import { ROOT } from '../workspaces';

const OUT = join(ROOT, '.cache/api');

/** For each package, the modules in `src` that others may import. */
const SURFACES = {
  'shared-contracts': readdirSync(join(ROOT, 'shared-contracts/src'))
    .filter((file) => /^[\w-]+\.ts$/.test(file))
    .map((file) => file.slice(0, -'.ts'.length)),
  'shared-ui': ['core', 'workbench'],
  'shared-screens': ['data/index', 'fleet/index', 'logs/index', 'triage/index'],
};

function emitDeclarations(): void {
  const sources = Object.entries(SURFACES).flatMap(([folder, modules]) =>
    modules.map((name) => join(ROOT, folder, 'src', `${name}.ts`)),
  );
  const { options } = ts.parseJsonConfigFileContent(
    { extends: './tsconfig.console.json' },
    ts.sys,
    ROOT,
  );
  const { diagnostics } = ts
    .createProgram(sources, {
      ...options,
      noEmit: false,
      declaration: true,
      emitDeclarationOnly: true,
      // Otherwise an unrelated edit can reorder a union, which would count as a change.
      stableTypeOrdering: true,
      rootDir: ROOT,
      outDir: OUT,
    })
    .emit();
  if (diagnostics.length > 0)
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
}

/** As an installed package, it is only named in the reports of those that use it, and not repeated. */
function install(workspace: string, fields: object = {}): void {
  const name = `@redoubt/${workspace}`;
  const folder = join(OUT, 'node_modules', name);
  cpSync(join(OUT, workspace, 'src'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name, ...fields }));
}

/** The extractor wants one entry, so each module becomes a namespace of it. */
function configFor([folder, modules]: [string, string[]]): ExtractorConfig {
  const entry = join(OUT, folder, 'index.d.ts');
  const lines = modules.map(
    (name) =>
      `export * as ${name.replace('/index', '').replaceAll('-', '_')} from './src/${name}';\n`,
  );
  writeFileSync(entry, lines.join(''));
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(ROOT, folder, 'package.json'),
    configObject: {
      projectFolder: ROOT,
      mainEntryPointFilePath: entry,
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          extends: './tsconfig.console.json',
          files: [entry],
          include: [],
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: 'surface',
        reportFolder: join(OUT, folder),
        reportTempFolder: join(OUT, folder, 'temp'),
        // A type that an export takes or gives is public too, whether or not it has a name outside.
        includeForgottenExports: true,
      },
      messages: { compilerMessageReporting: { default: { logLevel: ExtractorLogLevel.Error } } },
    },
  });
}

/** The text of each report, by the package's folder. Nothing is written outside `.cache`. */
export function extractSurfaces(): Map<string, string> {
  rmSync(OUT, { recursive: true, force: true });
  mkdirSync(OUT, { recursive: true });
  emitDeclarations();
  install('shared-contracts');
  install('shared-ui', { types: 'core.d.ts' });

  const configs = Object.entries(SURFACES).map(configFor);
  const compilerState = CompilerState.create(configs[0] as ExtractorConfig, {
    additionalEntryPoints: configs.map(({ mainEntryPointFilePath }) => mainEntryPointFilePath),
  });
  for (const config of configs) {
    const { succeeded } = Extractor.invoke(config, {
      compilerState,
      localBuild: true,
      messageCallback(message) {
        const isRoutine = message.messageId === String(ConsoleMessageId.ApiReportCreated);
        if (isRoutine || message.logLevel === ExtractorLogLevel.Info) message.handled = true;
      },
    });
    if (!succeeded) throw new Error(`The surface of ${config.packageJson?.name} has errors.`);
  }
  return new Map(
    Object.keys(SURFACES).map((folder) => [
      folder,
      readFileSync(join(OUT, folder, 'surface.api.md'), 'utf8'),
    ]),
  );
}
