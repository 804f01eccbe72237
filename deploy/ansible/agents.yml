# REDOUBT_AGENT_KEY=rdk_... ansible-playbook -i INVENTORY agents.yml
# Set redoubt_agent_customer and redoubt_agent_tags for each group of the inventory.
- name: Install the Redoubt agent
  hosts: all
  become: true
  gather_facts: false
  roles:
    - role: redoubt_agent
      vars:
        redoubt_agent_server: https://redoubt.example.com
        # Or keep it in Ansible Vault.
        redoubt_agent_key: "{{ lookup('ansible.builtin.env', 'REDOUBT_AGENT_KEY') }}"
        redoubt_agent_allow_upgrade: true
