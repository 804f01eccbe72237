import { RuntimeGlobals, RuntimeModule, type Compiler } from 'webpack';

const FILENAME = RuntimeGlobals.getChunkScriptFilename;

class AppendEntryQuery extends RuntimeModule {
  constructor() {
    super('append the entry query to chunks', RuntimeModule.STAGE_ATTACH);
  }

  override generate(): string {
    return `
      var query = new URL(document.currentScript.src).search;
      var plain = ${FILENAME};
      ${FILENAME} = (id) => plain(id) + query;`;
  }
}

/**
 * Gives a remote's chunks the query of its entry script, which the shell changes on Retry. For an
 * unchanged address, the browser would reuse the request that is hanging.
 */
export function retryChunks(compiler: Compiler): void {
  compiler.hooks.thisCompilation.tap('RetryChunks', (compilation) => {
    compilation.hooks.runtimeRequirementInTree
      .for(FILENAME)
      // Before webpack's own handler, after which the hook calls no others.
      .tap({ name: 'RetryChunks', stage: -1 }, (chunk) => {
        compilation.addRuntimeModule(chunk, new AppendEntryQuery());
      });
  });
}
