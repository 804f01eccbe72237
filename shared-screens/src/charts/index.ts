export { TimeChart, type Series } from './TimeChart';
