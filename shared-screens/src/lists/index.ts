export { Line, Lines, Stepper } from './lines';
export { customerColumn, whole } from './columns';
