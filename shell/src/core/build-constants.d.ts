/** Written in by the build. */
declare const CONSOLE_VERSION: string;
declare const SHELL: import('@redoubt/shared-contracts/remote').ShellDescription;
declare const SIGN_IN_FRAME: import('@redoubt/shared-contracts/rendered-ahead').RenderedAhead;
declare const process: { env: { NODE_ENV: string } };
