import { EMAIL, PASSWORD } from './owner';
import { button, drawer, fill, heading, link, live, queue, sidebar, type Journey } from './steps';

export const firstRun: Journey = {
  name: 'first run: from the one-time link to an alert, before and after a restart',
  steps: [
    { task: 'startServer', as: 'setupLink' },
    { visit: '{{setupLink}}' },
    fill('First name', 'Console'),
    fill('Last name', 'Owner'),
    fill('Email', EMAIL),
    fill('Password', PASSWORD),
    fill('Confirm password', PASSWORD),
    { click: button('Create the owner') },

    { arriveAt: '/terms' },
    { click: button('Accept the terms') },

    { arriveAt: '/mfa' },
    fill('Password', PASSWORD),
    { click: button('Show the QR code') },
    { remember: { role: 'figure', name: 'Secret' }, as: 'secret' },
    { task: 'authenticatorCode', with: '{{secret}}', as: 'code' },
    fill('Authentication code', '{{code}}'),
    { click: button('Turn on') },
    { see: { text: 'Multi-factor Authentication has been activated successfully' } },
    { click: button('I have saved them') },

    { arriveAt: '/organizations' },
    fill('Organization name', 'Harbour Clinic'),
    { click: button('Create and continue') },

    { arriveAt: '/alerts' },
    { see: heading('No agent is watching yet') },
    { click: link('Connect an agent') },
    { click: button('Create the command') },
    { remember: { role: 'figure', name: 'Start command' }, as: 'startCommand' },
    { remember: { role: 'figure', name: 'Drill command' }, as: 'drillCommand' },
    { task: 'startAgent', with: '{{startCommand}}' },
    { see: { role: 'status', name: 'New agents' }, containing: 'has connected' },
    { click: link('Go to the queue') },
    { see: link('1 of 1 agent online') },
    live,

    { task: 'runCommand', with: '{{drillCommand}}' },
    { task: 'hostname', as: 'host' },
    { see: queue, containing: '{{host}}' },
    { see: queue, containing: /probable|Unknown process/ },
    { see: link('Alerts 1 open', sidebar) },
    { click: { text: 'Drill', within: queue } },
    { see: { role: 'list', name: 'Files touched', within: drawer }, containing: 'redoubt-trial' },
    { see: drawer, containing: /Process \((probable|unknown)\)/ },
    { click: button('Dismiss alert') },
    { see: heading('No open alerts') },
    // The row goes at once, and this comes when the server has stored the dismissal.
    { see: button('Undo') },

    { task: 'restartServer', as: 'console' },
    live,
    { task: 'encryptScratchFiles' },
    { see: queue, containing: '{{host}}' },
    { gone: { text: 'Drill', within: queue } },
  ],
};
