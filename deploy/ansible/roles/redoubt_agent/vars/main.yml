redoubt_agent_setup: '{{ redoubt_agent_prefix }}/bin/redoubt-agent-setup'

# The key comes on standard input. The `environment` keyword would put it on a command line.
redoubt_agent_command: >-
  read -r REDOUBT_AGENT_KEY; export REDOUBT_AGENT_KEY;
  sh {{ redoubt_agent_scratch.path | quote }}/install.sh
  {{ redoubt_agent_options | map('quote') | join(' ') }} </dev/null

redoubt_agent_values:
  --prefix: '{{ redoubt_agent_prefix }}'
  --server: '{{ redoubt_agent_server }}'
  --from: '{{ redoubt_agent_download_url }}'
  --customer: '{{ redoubt_agent_customer }}'
  --upgrade-timeout: '{{ redoubt_agent_upgrade_timeout }}'
  --ca-file: '{{ redoubt_agent_ca_file }}'
  --proxy: '{{ redoubt_agent_proxy }}'

redoubt_agent_flags:
  --allow-isolation: '{{ redoubt_agent_allow_isolation | bool }}'
  --allow-upgrade: '{{ redoubt_agent_allow_upgrade | bool }}'
  --allow-plain-http: '{{ redoubt_agent_allow_plain_http | bool }}'
  --no-service: '{{ not redoubt_agent_service | bool }}'

redoubt_agent_options: >-
  {{
    (redoubt_agent_values.items() | rejectattr(1, 'none') | map('join', '=') | list)
    + (['--tag'] | product([redoubt_agent_tags] | flatten) | map('join', '=') | list)
    + (['--watch'] | product([redoubt_agent_watch] | flatten) | map('join', '=') | list)
    + (redoubt_agent_flags.items() | selectattr(1) | map('first') | list)
  }}
