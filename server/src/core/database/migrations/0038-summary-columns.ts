const NAMES_WRITERS = `(capabilities ? 'fanotify' or capabilities ? 'etw')`;

export const summaryColumns = `
  -- What lists and reports need to know of an alert's findings, so that they need not read them all.
  alter table alert_groups
    add column min_severity severity,
    add column min_file_count bigint,
    add column max_file_count bigint,
    add column was_stopped boolean,
    add column last_withheld_at timestamptz;

  update alert_groups g
  set (min_severity, min_file_count, max_file_count, was_stopped, last_withheld_at) = (
    select coalesce(min(finding.severity), g.severity),
      coalesce(min(finding.file_count), g.file_count), coalesce(max(finding.file_count), g.file_count),
      coalesce(bool_or(finding.response ->> 'action' in ('suspended', 'killed')), false),
      max(received_at) filter (where finding.response -> 'withheld' = 'true')
    from findings, jsonb_to_record(data) as finding (severity severity, file_count bigint, response jsonb)
    where organization_id = g.organization_id and group_id = g.id
  );

  alter table alert_groups
    alter column min_severity set not null,
    alter column min_file_count set not null,
    alter column max_file_count set not null,
    alter column was_stopped set not null;

  -- The lists of damage find the alerts that count from this alone.
  drop index alert_groups_history;
  create index alert_groups_history on alert_groups (variant, first_seen)
    include (organization_id, drill, id, agent_id, dismissed, verdict);

  -- What a host's protection depends on. Looking into the JSON of every host was too slow for the overview.
  alter table agents
    add column names_writers boolean not null generated always as (${NAMES_WRITERS}) stored,
    -- A Windows agent without ETW gives the reason as a problem with no folder. That one leaves no folder unwatched.
    add column has_coverage_problem boolean generated always as (coverage -> 'problems' <> '[]' and not (
      platform = 'win32' and not ${NAMES_WRITERS}
      and coverage #> '{problems,1}' is null and coverage #> '{problems,0,folder}' is null)) stored,
    add column watches_no_folder boolean generated always as (coverage -> 'folders' = '[]') stored,
    add column copies_state text generated always as (copies ->> 'state') stored;

  -- The hosts that only ship logs are few, and no poll changes which they are.
  create index agents_log_sources on agents (organization_id) where source <> 'agent';
`;
