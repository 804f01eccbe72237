import type { FileEvent } from '@redoubt/shared-contracts/telemetry';
import { FolderSensor, type SensorOptions } from '../sensor/folder-sensor';
import { afterTest, eventually } from './scratch';

/** A real sensor on these folders, until the test ends. */
export async function watch(folders: string[], options: Partial<SensorOptions> = {}) {
  const events: FileEvent[] = [];
  const onEvents = (more: FileEvent[]) => more.forEach((event) => events.push(event));
  const sensor = new FolderSensor({ excluded: [], onEvents, ...options });
  afterTest(() => sensor.close());
  await sensor.watch(folders);
  const sees = (expected: object & { path?: string }) =>
    eventually(() =>
      expect(events.findLast(({ path }) => path === expected.path)).toMatchObject(expected),
    );
  return { sensor, events, sees };
}
