export { profileContent, sampleRanges } from './content/profile';
export { Detector, type Detection } from './detector';
