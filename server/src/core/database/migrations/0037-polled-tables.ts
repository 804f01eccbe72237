/**
 * Each poll rewrites a row of these in place, and changes nothing that a plan depends on. By default
 * they would be vacuumed and analysed every minute, while polls wait for the processor.
 */
export const polledTables = `
  alter table agents set (autovacuum_vacuum_scale_factor = 1, autovacuum_analyze_scale_factor = 20);
  alter table agent_runs set (autovacuum_vacuum_scale_factor = 1, autovacuum_analyze_scale_factor = 20);

  -- No plan depends on these columns, and sorting their values is most of an analysis.
  alter table script_runs alter column launch set statistics 0, alter column key set statistics 0;
  alter table metric_samples
    alter column agent_cpu set statistics 0,
    alter column agent_memory set statistics 0,
    alter column host_cpu set statistics 0,
    alter column host_memory set statistics 0,
    alter column event_rate set statistics 0;
`;
