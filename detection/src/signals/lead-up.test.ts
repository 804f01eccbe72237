import { isNotableCommand } from '..';
import { Monitor } from '../shipped/monitor';

function started(command_line: string, parent = 'explorer.exe', at = 0, more = {}) {
  const process = {
    attribution: 'certain',
    pid: at + 10,
    command_line,
    parents: [{ pid: 2, path: parent }],
  };
  return { kind: 'process.started', at, process, ...more } as never;
}
const findingsOf = (...events: never[]) => new Monitor().evaluate(events, 'high').findings;
const rulesOf = (...events: never[]) =>
  findingsOf(...events).map(({ rule }) => rule.id.replace('lead-up.', ''));

test.each([
  ['backup-service-stopped', 'net stop "Veeam Backup Service" /y'],
  ['backup-service-stopped', 'cmd /c sc config VSS start= disabled'],
  ['backup-service-stopped', 'systemctl stop bacula-fd.service'],
  ['security-service-stopped', 'taskkill /F /IM MsMpEng.exe'],
  ['security-service-stopped', 'powershell -c "Set-MpPreference -DisableRealtimeMonitoring $true"'],
  ['security-service-stopped', 'service auditd stop'],
  ['logs-cleared', 'wevtutil.exe cl Security'],
  ['logs-cleared', 'truncate -s 0 /var/log/auth.log'],
  ['logs-cleared', 'journalctl --vacuum-time=1s'],
  ['office-started-shell', 'powershell -w hidden -c whoami', 'C:\\Office\\EXCEL.EXE'],
  ['office-started-shell', 'sh -c id', '/usr/lib/libreoffice/program/soffice.bin'],
  ['remote-execution', 'PsExec64.exe \\\\ws-02 -s -d a.exe'],
  ['remote-execution', 'C:\\Windows\\PSEXESVC.exe', 'services.exe'],
  ['remote-execution', 'cmd.exe /Q /c whoami', 'C:\\Windows\\System32\\wbem\\WmiPrvSE.exe'],
  ['remote-execution', 'wmic /node:ws-02 process call create a.exe'],
  ['bulk-upload', 'rclone copy D:\\Shares remote:bucket --transfers 32'],
  ['bulk-upload', 'rclone --config a.conf sync -q /srv/docs :s3:bucket'],
  ['bulk-upload', 'aws s3 sync /srv/docs s3://bucket'],
])('%s: %s', (rule, line, parent = undefined) => {
  expect(findingsOf(started(line, parent))).toMatchObject([
    { level: 'suspicious', rule: { id: `lead-up.${rule}` } },
  ]);
  expect(isNotableCommand(line.replaceAll('"', '').split(' '), '', parent)).toBe(true);
});

test.each([
  ['net stop spooler'],
  ['net start VeeamBackupSvc'],
  ['systemctl restart auditd'],
  ['systemctl status wazuh-agent'],
  ['pkill -HUP auditd'],
  ['wevtutil qe Security'],
  ['journalctl --vacuum-time=2weeks'],
  ['rm /var/log/syslog.7.gz'],
  ['splwow64.exe 8192', 'WINWORD.EXE'],
  ['sh -c paperconf', 'soffice.bin'],
  ['psexec -s cmd'],
  ['rclone copy remote:bucket /srv/docs'],
  ['rclone sync /srv/docs D:\\Copy'],
  ['rclone copy /srv/docs remote:bucket --dry-run'],
  ['aws s3 sync s3://bucket /srv/docs'],
  ['constructor stop backup'],
])('nothing: %s', (line, parent = undefined) => {
  expect(rulesOf(started(line, parent))).toEqual([]);
});

test('a renamed tool is known by the name that it was built under', () => {
  expect(
    rulesOf(started('svchost.exe copy D:\\ mega:x', undefined, 0, { original_name: 'rclone.exe' })),
  ).toEqual(['bulk-upload']);
});

test('however many there are, they raise no alert, and only the first are reported', () => {
  const findings = findingsOf(
    ...Array.from({ length: 200 }, (_, n) => started(`net stop backup${n % 100}`, 'cmd.exe', n)),
  );
  expect(findings.map(({ level }) => level)).toEqual(Array(10).fill('suspicious'));
});
