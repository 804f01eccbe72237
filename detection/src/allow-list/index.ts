export { AllowList } from './allow-list';
export { allowedBy, compileRule, namesParent, type CompiledRule, type Subject } from './match';
export { isFolderPattern, isWindowsPath, normalisePath } from './paths';
