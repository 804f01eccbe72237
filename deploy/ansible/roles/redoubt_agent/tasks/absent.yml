- name: Remove the agent
  ansible.builtin.command:
    argv: ['{{ redoubt_agent_setup }}', --uninstall]
    removes: '{{ redoubt_agent_setup }}'
