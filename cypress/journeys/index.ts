import { firstRun } from './first-run';
import type { Journey } from './steps';

export const journeys: Journey[] = [firstRun];
