import fs from 'node:fs';
import { isAbsolute } from 'node:path';
import {
  interpretersOf,
  programSource,
  readsScriptFromInput,
  syntaxOf,
} from '@redoubt/detection/policies';
import type { InterpreterSignature, Launch } from '@redoubt/shared-contracts/script-rules';
import { attempt } from '../failure';
import {
  isOnNetwork,
  type Executables,
  type ProcessInspector,
  type Program,
} from '../platform/processes';
import { programHash } from '../processes/program-hash';
import type { InstalledInterpreters } from './installed-interpreters';

/** As many as the server takes. */
const MAX_REPORTED_DLLS = 100;

/** What the evaluator needs to know of a process. Undefined unless it is an interpreter. */
export function readLaunch(
  processes: ProcessInspector,
  pid: number,
  { path, args }: Program,
  catalogue: InterpreterSignature[],
  installed: InstalledInterpreters,
): Launch | undefined {
  const name = processes.invokedName({ path, args });
  if (name === undefined) return undefined;
  const running = processes.programFile(pid) || (path ?? '');
  const program = {
    name,
    path,
    original_name: processes.executables?.originalNameOf(running) ?? installed.nameOf(running),
    sha256: catalogue.some(({ hashes }) => hashes.length > 0)
      ? attempt(() => programHash(running))
      : undefined,
    ...(processes.executables && signerAndDlls(processes.executables, running, catalogue)),
  };
  const interpreters = interpretersOf(catalogue, program);
  if (interpreters.length === 0) return undefined;

  const source = programSource(syntaxOf(interpreters), args);
  const script = readsScriptFromInput(source)
    ? processes.inputFileOf(pid)
    : source.script && processes.locateScript(pid, source.script);
  const target =
    script && isAbsolute(script) && !isOnNetwork(script)
      ? attempt(() => fs.realpathSync.native(script))
      : undefined;
  return { ...program, script, script_target: target === script ? undefined : target };
}

/** Only what the catalogue asks about. Verifying a signature reads the whole file, so it comes last. */
function signerAndDlls(
  executables: Executables,
  file: string,
  catalogue: InterpreterSignature[],
): Pick<Launch, 'signer' | 'imported_dlls'> {
  const imported = new Set(executables.importedDllsOf(file)?.map((dll) => dll.toLowerCase()));
  const candidates = catalogue.filter(({ dlls }) =>
    dlls.every((dll) => imported.has(dll.toLowerCase())),
  );
  return {
    signer: candidates.some(({ signer }) => signer) ? executables.signerOf(file) : undefined,
    imported_dlls: [...new Set(candidates.flatMap(({ dlls }) => dlls))].slice(0, MAX_REPORTED_DLLS),
  };
}
