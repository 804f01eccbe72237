export const sameHost = `
  -- For the logs of a Windows host, the agent on the same machine.
  alter table agents add column same_host_as uuid;

  -- The row whose logs raised the alert, where agent_id is the agent on the same machine.
  alter table incident_alerts add column logged_by uuid;
  create index incident_alerts_by_logs on incident_alerts (logged_by) where logged_by is not null;

  alter table incident_tasks add column matches_hosts boolean not null default false;
`;
