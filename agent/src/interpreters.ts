/** The shells and interpreters that the agent knows without a policy. */
import { programSource } from '@redoubt/detection/policies';

const SHELL = /^(ba|da|a|z|k|c|tc|fi)?sh$/;
const OTHER_INTERPRETER = /^(python|perl|ruby|php|node|nodejs|lua|pwsh)[\d.]*$/;
const SYNTAXES = new Map([
  ['nodejs', 'node'],
  ['pwsh', 'powershell'],
]);

/** Those that only Windows has, with their syntax. */
const WINDOWS_INTERPRETERS = new Map([
  ['cmd.exe', 'cmd'],
  ['cscript.exe', 'script-host'],
  ['mshta.exe', 'script-host'],
  ['powershell.exe', 'powershell'],
  ['py.exe', 'python'],
  ['pythonw.exe', 'python'],
  ['wscript.exe', 'script-host'],
]);

function syntaxOf(program: string): string | undefined {
  const onWindows = WINDOWS_INTERPRETERS.get(program.toLowerCase());
  if (onWindows) return onWindows;
  const name = /\.exe$/i.test(program) ? program.slice(0, -4).toLowerCase() : program;
  if (SHELL.test(name)) return 'shell';
  const [, language] = OTHER_INTERPRETER.exec(name) ?? [];
  return language && (SYNTAXES.get(language) ?? language);
}

/** One that does its work through other programs, which PowerShell does not. */
export function isShell(name: string): boolean {
  const syntax = syntaxOf(name);
  return syntax === 'shell' || syntax === 'cmd';
}

export function isInterpreter(name: string): boolean {
  return syntaxOf(name) !== undefined;
}

/** The argument that names the script, if this program is an interpreter running one. */
export function scriptArgument(program: string, args: string[]): string | undefined {
  const syntax = syntaxOf(program);
  return syntax && programSource(syntax, args).script;
}

/** Whether it is a shell or PowerShell that was given nothing to run. */
export function waitsAtPrompt(program: string, args: string[]): boolean {
  const syntax = syntaxOf(program);
  if (syntax !== 'powershell' && !isShell(program)) return false;
  return args.length > 0 && Object.keys(programSource(syntax ?? '', args)).length === 0;
}

/** Whether a shell was given its commands with `-c`. */
export function runsProgramText(args: string[]): boolean {
  return programSource('shell', args).inline?.includes('c') ?? false;
}
