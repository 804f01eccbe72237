import type { AlertTab } from '../definition/definition';
import * as section from './alert-sections';

export const overview: AlertTab = {
  id: 'overview',
  label: 'Overview',
  sections: [
    section.Summaries,
    section.Recovery,
    section.Client,
    section.Overview,
    section.Damage,
    section.Commands,
    section.OtherHosts,
  ],
};

export const files: AlertTab = {
  id: 'files',
  label: 'Files',
  count: (group) => group.file_count,
  sections: [section.Files],
};

export const analysis: AlertTab = {
  id: 'analysis',
  label: 'Analysis',
  sections: [section.Analysis],
};

export const history: AlertTab = { id: 'history', label: 'History', sections: [section.History] };

export const json: AlertTab = { id: 'json', label: 'JSON', sections: [section.Json] };
