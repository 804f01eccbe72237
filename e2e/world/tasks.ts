import { hostname } from 'node:os';
import { authenticatorCode } from './authenticator';
import type { World } from './world';

const ENCRYPT_SCRATCH_FILES = `
  mkdir ~/redoubt-trial/scratch && cd ~/redoubt-trial/scratch &&
  for n in 1 2 3 4 5 6; do seq 1 "\${n}000" > "report $n.txt"; done && sleep 2 &&
  for file in *.txt; do
    openssl enc -aes-256-cbc -pbkdf2 -pass pass:scratch -in "$file" -out "$file.tmp" && mv "$file.tmp" "$file"
  done`;

/** What a journey does outside the browser. Each takes and returns text. */
export function createTasks(world: () => World) {
  return {
    /** Returns the one-time link. */
    async startServer() {
      const server = await world().startServer();
      return (await server.prints(/http\S+\/setup\?token=\S+/))[0];
    },
    /** Returns the console's address. */
    async restartServer() {
      await world().server.stop();
      await world().startServer();
      return world().url;
    },
    async startAgent(command: string) {
      return (
        await world()
          .run(command)
          .prints(/^.*Watching .*$/m)
      )[0];
    },
    runCommand: (command: string) => world().run(command).succeeds(),
    encryptScratchFiles: () => world().run(ENCRYPT_SCRATCH_FILES).succeeds(),
    authenticatorCode,
    hostname: async () => hostname(),
  };
}

export type Tasks = ReturnType<typeof createTasks>;
