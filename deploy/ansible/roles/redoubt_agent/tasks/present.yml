- name: Check that there is a server
  ansible.builtin.assert:
    that: redoubt_agent_server is match('https?://')
    fail_msg: Set redoubt_agent_server to the console's address, with https:// in front.
    quiet: true

- name: Check that the installer cannot be replaced on the way
  ansible.builtin.assert:
    that: >-
      redoubt_agent_allow_plain_http | bool
      or redoubt_agent_download_url | urlsplit('scheme') == 'https'
      or redoubt_agent_download_url | urlsplit('hostname') in ['localhost', '127.0.0.1', '::1']
    fail_msg: Use https://, or set redoubt_agent_allow_plain_http on a network that you trust.
    quiet: true

- name: Run the installer
  # The tasks that run in check mode leave nothing on the host.
  block:
    - name: Make a temporary folder
      ansible.builtin.tempfile:
        state: directory
      register: redoubt_agent_scratch
      check_mode: false
      changed_when: false

    - name: Download the installer
      ansible.builtin.uri:
        url: "{{ redoubt_agent_download_url | regex_replace('/+$', '') }}/install.sh"
        dest: '{{ redoubt_agent_scratch.path }}/install.sh'
        ca_path: '{{ redoubt_agent_ca_file or omit }}'
        follow_redirects: none
      environment: "{{ dict.fromkeys(['http_proxy', 'https_proxy'], redoubt_agent_proxy) if redoubt_agent_proxy else {} }}"
      no_log: '{{ redoubt_agent_proxy is truthy }}'
      check_mode: false
      changed_when: false

    # These two hide the key, and so their errors. The task after them shows those.
    - name: Ask whether anything would change
      ansible.builtin.shell:
        cmd: '{{ redoubt_agent_command }} --check'
        stdin: '{{ redoubt_agent_key | trim }}'
      register: redoubt_agent_check
      no_log: true
      check_mode: false
      changed_when: ansible_check_mode and redoubt_agent_check.rc == 2
      failed_when: false

    - name: Install the agent
      ansible.builtin.shell:
        cmd: '{{ redoubt_agent_command }}'
        stdin: '{{ redoubt_agent_key | trim }}'
      register: redoubt_agent_install
      when: redoubt_agent_check.rc == 2 and not ansible_check_mode
      no_log: true
      changed_when: redoubt_agent_install.rc == 0
      failed_when: false

    - name: Say why the installer refused
      ansible.builtin.fail:
        msg: '{{ redoubt_agent_install.stderr | default(redoubt_agent_check.stderr) }}'
      when: redoubt_agent_check.rc not in [0, 2] or redoubt_agent_install.rc | default(0) != 0

  always:
    - name: Remove the temporary folder
      ansible.builtin.file:
        path: '{{ redoubt_agent_scratch.path }}'
        state: absent
      when: redoubt_agent_scratch.path is defined
      check_mode: false
      changed_when: false
