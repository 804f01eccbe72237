#!/usr/bin/env node
/* eslint-disable @typescript-eslint/no-require-imports -- the kit and a remote's configuration are TypeScript */
require('tsx/cjs');
require('../src/main.ts');
