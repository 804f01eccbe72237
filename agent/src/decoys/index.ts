export { Decoys, removeDecoys } from './decoys';
