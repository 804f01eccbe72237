/** Written in by the build. */
declare const CONSOLE_VERSION: string;
declare const SHELL: import('@redoubt/shared-contracts/remote').ShellDescription;
/** The address of `ahead/frame.tsx` as the build has rendered it. */
declare const SIGN_IN_FRAME: string;
declare const process: { env: { NODE_ENV: string } };
