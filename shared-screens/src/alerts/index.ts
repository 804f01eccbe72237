export { AlertDrawer } from './AlertDrawer';
export { ALERT_FILTERS, ALERT_SORT, alertColumns } from './alert-columns';
export { AlertStateTabs } from './AlertStateTabs';
export { NoOpenAlerts } from './NoOpenAlerts';
