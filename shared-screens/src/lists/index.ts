export { Line, Lines, Stepper } from './lines';
export { customerColumn, whole } from './columns';
export { usePhoneWidth } from './use-phone-width';
