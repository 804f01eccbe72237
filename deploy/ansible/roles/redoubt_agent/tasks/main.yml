- name: Check the state
  ansible.builtin.assert:
    that: redoubt_agent_state in ['present', 'absent']
    fail_msg: Set redoubt_agent_state to present or absent.
    quiet: true

- name: Install or remove the agent
  ansible.builtin.include_tasks: '{{ redoubt_agent_state }}.yml'
