import { withPlainPaths } from '@redoubt/shared-screens/data';

export const RANSOMWARE = withPlainPaths('ransomware', 'Ransomware');
