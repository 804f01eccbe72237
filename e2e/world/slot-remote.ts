import { buildRemote } from '../../shell/src/testing/build-remote';

const SOURCE = `
import { defineRemote, useOrganization } from '@redoubt/shared-ui';
import { Dialog } from '@redoubt/shared-ui/workbench';
import { createElement as h } from 'react';

window.notesHaveRun = true;
const says = (text) => async () => (props) => {
  if (window.breakNotes) throw new Error('No notes for ' + text(props));
  return h('p', null, text(props) + ', seen from ' + useOrganization().name + ' in RELEASE');
};
const asks = (text) => async () => (props) =>
  h(Dialog, { title: 'Note on ' + text(props), onClose: props.onClose }, 'Write it here.');
const alert = (props) => props.variant + ' alert ' + props.alert.process_name;
const incident = (props) => 'incident ' + props.incident.number;
const agent = (props) => 'agent ' + props.agent.hostname;

export default defineRemote({
  views: { notes: says(() => 'All notes') },
  slots: {
    'alert.tab': { 'alert-tab': says(alert) },
    'alert.action': { 'alert-action': asks(alert) },
    'incident.tab': { 'incident-tab': says(incident) },
    'incident.action': { 'incident-action': asks(incident) },
    'agent.tab': { 'agent-tab': says(agent) },
    'agent.action': { 'agent-action': asks(agent) },
    'overview.card': { card: says((props) => 'Cards for ' + props.organizations.length) },
  },
});`;

const slots = [
  ...['alert', 'incident', 'agent'].flatMap((subject) => [
    { slot: `${subject}.tab`, id: `${subject}-tab`, title: 'Notes' },
    { slot: `${subject}.action`, id: `${subject}-action`, title: 'Add a note…', role: 'analyst' },
  ]),
  { slot: 'overview.card', id: 'card', title: 'Recent notes' },
];

let built: Record<string, string> | undefined;

/** What `POST /remotes` takes, for a remote with a part in each slot. Its text names its version. */
export function notesRelease(version: string, changes = {}) {
  built ??= buildRemote('mf-notes', SOURCE);
  const description = { ...JSON.parse(built['remote.json']), title: 'Team notes', version, slots };
  return {
    description: { ...description, ...changes },
    files: Object.entries(built)
      .filter(([path]) => path.endsWith('.js'))
      .map(([path, text]) => ({ path, content: btoa(text.replace('RELEASE', version)) })),
  };
}
