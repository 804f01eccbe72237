# present or absent
redoubt_agent_state: present

# The console's address, and an API key with the enroll scope. Only a first run needs the key.
redoubt_agent_server: ''
redoubt_agent_key: ''

# With a provider's key: the name or id of the customer that owns the host.
redoubt_agent_customer: null
redoubt_agent_tags: []

# With none, the organization's folders are watched.
redoubt_agent_watch: []

redoubt_agent_allow_isolation: false
redoubt_agent_allow_upgrade: false
redoubt_agent_upgrade_timeout: null
redoubt_agent_allow_plain_http: false

# A PEM file that is already on the host.
redoubt_agent_ca_file: null
redoubt_agent_proxy: null

redoubt_agent_prefix: /opt/redoubt-agent
redoubt_agent_download_url: "{{ redoubt_agent_server | regex_replace('(/api)?/*$', '') }}/downloads"

# With false, the agent runs in the background until the next reboot.
redoubt_agent_service: true
