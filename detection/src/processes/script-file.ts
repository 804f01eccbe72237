import type { ProcessDetails } from '@redoubt/shared-contracts/findings';

const DESCRIPTOR = /^\/(dev\/stdin|(dev|proc\/[^/]+)\/fd\/\d+)$/;

/** Undefined if the script came through a descriptor, as with `bash <(…)`: any other has the same path. */
export function scriptFile({ script }: Pick<ProcessDetails, 'script'>): string | undefined {
  return script && !DESCRIPTOR.test(script) ? script : undefined;
}
