import fs from 'node:fs';
import { basename } from 'node:path';
import {
  interpretersOf,
  programSource,
  readsScriptFromInput,
  syntaxOf,
} from '@redoubt/detection/policies';
import type { InterpreterSignature, Launch } from '@redoubt/shared-contracts/script-rules';
import { locateScript, programHash, type Program } from '../attribution/describe';
import { readLink } from '../attribution/proc';
import { attempt } from '../failure';
import type { Originals } from './originals';

function fileOnInput(pid: number): string | undefined {
  const isFile = attempt(() => fs.statSync(`/proc/${pid}/fd/0`).isFile());
  return isFile ? readLink(pid, 'fd/0') : undefined;
}

/** What the evaluator needs to know of a process. Undefined unless it is an interpreter. */
export function readLaunch(
  pid: number,
  { path, args }: Program,
  catalogue: InterpreterSignature[],
  originals: Originals,
): Launch | undefined {
  const [calledAs] = args;
  if (calledAs === undefined) return undefined;
  // Only root is told the program of another user's process, and BusyBox is what it is called as.
  const isNamedByCall = !path || basename(path) === 'busybox';
  const running = `/proc/${pid}/exe`;
  const program = {
    name: basename(isNamedByCall ? calledAs : path).replace(/^-/, ''),
    path,
    original_name: originals.nameOf(running),
    sha256: catalogue.some(({ hashes }) => hashes.length > 0)
      ? attempt(() => programHash(running))
      : undefined,
  };
  const interpreters = interpretersOf(catalogue, program);
  if (interpreters.length === 0) return undefined;

  const source = programSource(syntaxOf(interpreters), args);
  const script = readsScriptFromInput(source)
    ? fileOnInput(pid)
    : source.script && locateScript(pid, source.script);
  const target = script?.startsWith('/')
    ? attempt(() => fs.realpathSync.native(script))
    : undefined;
  return { ...program, script, script_target: target === script ? undefined : target };
}
