import { join } from 'node:path';
import { World } from './world';

/** A first start takes seconds, so it happens once, and servers that are not about it get a copy. */
export default async function prepare() {
  const world = new World();
  await (await world.startServer()).stop();
  process.env.TEST_PREPARED_DATA = join(world.home, 'redoubt-data');
  process.env.TEST_INSTALLED_PACKAGE = join(world.home, 'package');
  return () => world.close();
}
