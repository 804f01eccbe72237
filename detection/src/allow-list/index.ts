export { allows, namesParent, type Subject } from './match';
export { isFolderPattern, isWindowsPath, normalisePath, pathMatches } from './paths';
