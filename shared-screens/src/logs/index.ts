export { CrashLogs } from './CrashLogs';
export { SuspiciousProcesses } from './SuspiciousProcesses';
