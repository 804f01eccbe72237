export { AllowList } from './AllowList';
