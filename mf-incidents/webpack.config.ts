import { remote } from '../tooling/webpack/preset';
import { outline } from './src/outline';

export default remote(__dirname, outline);
