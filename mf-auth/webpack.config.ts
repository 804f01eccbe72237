import { remote } from '@redoubt/remote-kit/webpack';
import { outline } from './src/outline';

export default remote(__dirname, outline, { signInCases: 'src/ahead.tsx' });
