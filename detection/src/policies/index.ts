export { programSource, readsScriptFromInput, splitCommandLine } from './command-line';
export { actionOf, evaluate, scriptFinding, type ScriptVerdict } from './evaluate';
export { hiddenBy } from './hidden';
export {
  indexGroups,
  membersOf,
  type GroupedHost,
  type GroupIndex,
  type Membership,
} from './host-groups';
export { hasName, interpretersOf, syntaxOf } from './interpreters';
export { patternProblem } from './patterns';
export { predict, type Start } from './predict';
