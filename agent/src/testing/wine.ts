import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { missingForWine, Wine } from '../../../tooling/wine';
import { REPOSITORY } from './programs';

/** The built agent, with its add-on beside it. */
export const AGENT = 'C:\\tools\\agent\\redoubt-agent.cjs';

/** Skipped where Wine is missing, and never in CI. */
export const describeWithWine =
  process.env.CI || missingForWine().length === 0 ? describe : describe.skip;

let scripts = 0;

/** One prefix that holds the built agent, for the length of a `describeWithWine`. */
export function useWine() {
  const windows = {
    wine: undefined as unknown as Wine,

    /** Bundles a script, whose imports are relative to `agent/src`, to lie beside the add-on. */
    script(source: string) {
      const path = `C:\\tools\\agent\\script-${++scripts}.cjs`;
      buildSync({
        stdin: { contents: source, loader: 'ts', resolveDir: join(REPOSITORY, 'agent/src') },
        outfile: windows.wine.pathOf(path),
        bundle: true,
        platform: 'node',
        // The agent starts its own file for what runs apart from it.
        define: { IS_BUNDLED: 'true', __filename: JSON.stringify(AGENT) },
      });
      return path;
    },

    /** Runs such a script to its end, and parses the JSON that it printed. */
    async evaluate(source: string) {
      const { code, output } = await windows.wine.run([Wine.NODE, windows.script(source)]);
      if (code !== 0) throw new Error(`The script exited with ${code}: ${output}`);
      return JSON.parse(output);
    },
  };
  beforeAll(async () => {
    windows.wine = await Wine.create();
    windows.wine.copyIn(join(REPOSITORY, 'agent/dist'), 'C:\\tools\\agent');
  });
  afterAll(() => windows.wine?.close());
  return windows;
}
