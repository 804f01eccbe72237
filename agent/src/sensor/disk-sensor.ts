import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { DISK_HEAD_BYTES, diskContentOf } from '@redoubt/detection';
import type { DiskContent, DiskWritten } from '@redoubt/shared-contracts/telemetry';
import type { KnownProcess } from '../attribution/process-table';
import { attempt } from '../failure';
import { isWithin } from '../paths';
import type { Kernel } from './kernel/kernel';
import { mountSourceOf } from './mounts';
import { toRaw } from './raw-path';

const BLOCK_DEVICES = '/sys/class/block';
const BTRFS = '/sys/fs/btrfs';
/** Memory, and drives that reading would spin up or wait for. */
const NOT_DISKS = /^(ram|zram|sr|fd)\d/;
/** A virtual machine writes all day, so a disk's start is read at most this often. */
const LOOK_EVERY_MS = 250;

export interface Disk {
  path: string;
  /** Changes when the device comes to stand for another medium. */
  medium: string;
  /** The watched folder that lies on it, or that holds its image. */
  folder?: string;
}

interface WatchedDisk extends Disk {
  content?: DiskContent;
  unwatch(): void;
  rest?: NodeJS.Timeout;
  /** Who wrote during the rest. */
  pending?: { writer: KnownProcess | undefined };
}

/** Reports writes to disks and partitions themselves. */
export class DiskSensor {
  private readonly disks = new Map<string, WatchedDisk>();

  constructor(
    private readonly kernel: Kernel,
    private readonly onEvent: (event: DiskWritten) => void,
  ) {}

  /** Makes these the disks that are watched. */
  watch(disks: Disk[]): void {
    for (const path of this.disks.keys()) {
      if (!disks.some((disk) => disk.path === path)) this.forget(path);
    }
    for (const disk of disks) {
      const known = this.disks.get(disk.path);
      if (known) known.folder = disk.folder;
      if (known?.medium === disk.medium) continue;
      this.forget(disk.path);
      const unwatch = attempt(() =>
        this.kernel.watchDevice(toRaw(disk.path), (writer) => this.written(disk.path, writer)),
      );
      if (unwatch) this.disks.set(disk.path, { ...disk, unwatch, content: readStart(disk.path) });
    }
  }

  private forget(path: string): void {
    const disk = this.disks.get(path);
    disk?.unwatch();
    clearTimeout(disk?.rest);
    this.disks.delete(path);
  }

  private written(path: string, writer: KnownProcess | undefined): void {
    const disk = this.disks.get(path);
    if (!disk) return;
    disk.pending = { writer };
    if (!disk.rest) this.look(disk);
  }

  private look(disk: WatchedDisk): void {
    const { path, folder, pending, content: before } = disk;
    [disk.pending, disk.rest] = [undefined, undefined];
    if (!pending) return;
    disk.rest = setTimeout(() => this.look(disk), LOOK_EVERY_MS);
    disk.content = readStart(path);
    const facts = { at: Date.now(), path, folder, before, after: disk.content };
    this.onEvent({ ...facts, ...pending.writer?.asWriter(), kind: 'disk.written' });
  }
}

/** The host's disks and partitions. One without a medium is listed, as it may get one at any time. */
export function listDisks(watchedFolders: string[]): Disk[] {
  const holders = new Map(
    watchedFolders.flatMap((folder) => disksUnder(folder).map((name) => [name, folder])),
  );
  return (attempt(() => fs.readdirSync(BLOCK_DEVICES)) ?? [])
    .filter((name) => !NOT_DISKS.test(name))
    .map((name) => {
      const fact = (file: string): string =>
        attempt(() => fs.readFileSync(`${BLOCK_DEVICES}/${name}/${file}`, 'utf8').trimEnd()) ?? '';
      const size = fact('size');
      const image = size !== '0' && name.startsWith('loop') ? fact('loop/backing_file') : '';
      const folder = holders.get(name) ?? watchedFolders.find((each) => isWithin(image, each));
      return { path: `/dev/${name.replaceAll('!', '/')}`, medium: `${size}:${image}`, folder };
    });
}

/** The device that holds the folder, and those that it is a part of or is built on. */
function disksUnder(folder: string): string[] {
  const device = attempt(() => fs.statSync(folder).dev) ?? 0;
  const number = `${(device >>> 8) & 0xfff}:${(device & 0xff) | ((device >>> 12) & 0xfff00)}`;
  const below = (link: string): string[] => {
    const path = attempt(() => fs.realpathSync(link));
    if (!path) return [];
    const parts = attempt(() => fs.readdirSync(`${path}/slaves`)) ?? [];
    const whole = fs.existsSync(`${path}/partition`) ? [basename(dirname(path))] : [];
    return [basename(path), ...whole, ...parts.flatMap((part) => below(`${path}/slaves/${part}`))];
  };
  const disks = below(`/sys/dev/block/${number}`);
  return disks.length > 0 ? disks : btrfsDevices(folder).flatMap(below);
}

/** btrfs gives its files the number of no real device, and may lie on several. */
function btrfsDevices(folder: string): string[] {
  const source = attempt(() => basename(fs.realpathSync(mountSourceOf(toRaw(folder)) ?? '')));
  const pools = (attempt(() => fs.readdirSync(BTRFS)) ?? []).map(
    (id) => attempt(() => fs.readdirSync(`${BTRFS}/${id}/devices`)) ?? [],
  );
  const names = pools.find((pool) => source && pool.includes(source)) ?? [];
  return names.map((name) => `${BLOCK_DEVICES}/${name}`);
}

function readStart(path: string): DiskContent | undefined {
  return attempt(() => {
    const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      const head = Buffer.allocUnsafe(DISK_HEAD_BYTES);
      const length = fs.readSync(descriptor, head, 0, head.length, 0);
      return length > 0 ? diskContentOf(head.subarray(0, length)) : undefined;
    } finally {
      fs.closeSync(descriptor);
    }
  });
}
