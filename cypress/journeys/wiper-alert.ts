import { heading, link, queue, sidebar, type Journey } from './steps';

export const wiperAlert: Journey = {
  name: 'a wiper alert: a drill appears under Wiper, with the files to restore',
  steps: [
    { click: link('Wiper Alerts', sidebar) },
    { see: heading('No open alerts') },
    { task: 'runCommand', with: '~/.redoubt/bin/redoubt-agent drill wiper' },
    { click: { text: 'Drill', within: queue } },
    { click: { role: 'tab', name: 'Damage' } },
    { click: link('What this alert destroyed, by folder') },
    { see: { text: '8 files in 1 folder on 1 host' } },
    { click: { text: 'Drill', within: { role: 'table', name: 'Damaged folders' } } },
    { see: { role: 'list', name: 'Destroyed files' }, containing: 'payroll.csv' },
  ],
};
