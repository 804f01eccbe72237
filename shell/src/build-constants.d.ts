/** Written in by the build. */
declare const CONSOLE_VERSION: string;
declare const CONTRACT_VERSION: string;
declare const process: { env: { NODE_ENV: string } };
