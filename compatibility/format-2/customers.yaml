# Channels' URLs and signing secrets are left out. Applying this file keeps those that are stored.
version: 1
organization:
  name: Provider
  variants:
    - ransomware
    - wiper
  people:
    - email: user-67563b10-263e-4635-9a54-31abf0f21272@example.com
      role: analyst
      first_name: Test
      last_name: User
      customers:
        - Bakery
  settings: {}
  host_groups: []
  rules: []
  allow_list: []
  channels: []
customer_defaults:
  settings: {}
  locked: []
customers:
  - name: Bakery
    variants:
      - ransomware
      - wiper
    people: []
    settings: {}
    host_groups: []
    rules: []
    allow_list: []
    channels: []
  - name: Customer 1
    contact:
      email: office@customer-1.example
    variants:
      - ransomware
      - wiper
    people:
      - email: admin@customer-1.example
        role: admin
      - email: viewer@customer-1.example
        role: viewer
    settings:
      sensitivity: high
      watch_folders:
        - /srv
    host_groups:
      - name: Web
        hostnames:
          - web-*
        settings:
          decoys: true
    rules:
      - name: Deploy
        action: allow
        host_group: Web
        script_pattern: /opt/deploy/*
      - name: Others
        action: alert
        host_group: Web
    allow_list:
      - name: /opt/backup/*
        path: /opt/backup/*
        variant: ransomware
      - name: restic
        path: /usr/bin/restic
        variant: ransomware
    channels:
      - name: Desk
        kind: mail
        enabled: true
        addresses:
          - desk@customer-1.example
        follows: alerts
        incident_events:
          - opened
          - spreading
          - acknowledged
          - contained
          - closed
          - target_missed
        template: ""
        min_severity: low
        variants:
          - ransomware
          - wiper
        silent_agents: false
        silent_sources: false
        all_customers: false
        digest_minutes: 5
        escalation: []
