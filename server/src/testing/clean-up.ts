import { cleanups } from './run';

export default async function cleanUp() {
  for (const cleanup of cleanups().splice(0).reverse()) await cleanup();
}
