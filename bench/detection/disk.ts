import fs from 'node:fs';
import { basename, join } from 'node:path';
import type { Finding } from '@redoubt/shared-contracts/findings';
import { until } from './host';
import type { Lab } from './lab';
import { run } from './tools';

export const DISK_TOOLS = ['losetup', 'mkfs.ext4'];

/** Zeroes a loop device that stands for an image file made here. The agent watches no other disk. */
export function wipeDiskImage(lab: Lab): Promise<Finding | undefined> {
  return lab.onHost('root', async (host) => {
    const image = join(host.folder, 'disk.img');
    run(host.folder, 'mkfs.ext4', '-q', image, '32M');
    const device = run(host.folder, 'losetup', '--find', '--show', image);
    try {
      const others = fs.readdirSync('/sys/class/block').filter((name) => name !== basename(device));
      await host.startAgent({ exclusions: others.map((name) => `/dev/${name}`) });
      const sectors = `for n in $(seq 30); do head -c 1M /dev/zero; sleep 0.1; done | dd of=${device} bs=1M status=none`;
      await host.shell(sectors, () => host.alerts().length > 0);
      await until(() => host.alerts().length > 0, 5000);
      return host.alerts()[0];
    } finally {
      run('/', 'losetup', '--detach', device);
    }
  });
}
