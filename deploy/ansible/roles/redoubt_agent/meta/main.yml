galaxy_info:
  author: Redoubt
  description: Installs, configures or removes the Redoubt agent
  license: Apache-2.0
  min_ansible_version: '2.14'
dependencies: []
