import v8 from 'node:v8';
import vm from 'node:vm';

/**
 * V8 takes a scan of many files for a sign that it needs a large heap, and keeps that heap for good.
 * The agent is a guest on its host, so it trades a little speed for a third less memory.
 */
export function keepHeapSmall(): void {
  v8.setFlagsFromString('--semi-space-growth-factor=1');
  v8.setFlagsFromString('--optimize-for-size');
}

/** Gives back what a scan has left behind, which an idle process would not get round to. */
export function releaseMemory(): void {
  v8.setFlagsFromString('--expose-gc');
  (vm.runInNewContext('gc') as () => void)();
}
