export { Performance } from './Performance';
