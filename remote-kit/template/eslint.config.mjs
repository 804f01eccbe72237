export { default } from '@redoubt/remote-kit/eslint';
