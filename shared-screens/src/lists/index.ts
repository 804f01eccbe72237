export { Line, Lines, Stepper } from './lines';
