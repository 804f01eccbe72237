/** Node starts and ends a child in the same way on both systems, and takes either signal as a kill here. */
export { tools } from '../linux/tools';
