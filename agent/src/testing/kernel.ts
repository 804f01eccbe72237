import { Kernel } from '../sensor/kernel/kernel';
import { afterTest } from './scratch';

function isAvailable() {
  const { kernel, problem } = Kernel.open();
  kernel?.close();
  return kernel !== undefined && problem === undefined;
}

/** For what needs fanotify and process events: root, outside a container. */
export const testWithKernel = isAvailable() ? test : test.skip;

export function openKernel() {
  const kernel = Kernel.open().kernel!;
  afterTest(() => kernel.close());
  return kernel;
}
