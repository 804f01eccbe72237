import { shell } from '../tooling/webpack/preset';

export default shell(__dirname);
