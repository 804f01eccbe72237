import type { Ordinary } from './workload';

export const HOUSEKEEPING: Ordinary[] = [
  {
    name: 'log rotation',
    needs: ['logrotate'],
    prepare: `mkdir service; for n in $(seq 30); do seq 5000 > service/a$n.log; seq 5000 > service/b$n.log; done
      printf '%s/service/a*.log {\\nrotate 2\\ncompress\\ncreate\\n}\\n%s/service/b*.log {\\nrotate 2\\ncopytruncate\\n}\\n' "$PWD" "$PWD" > ~/rotate.conf`,
    script:
      'for round in 1 2 3 4; do logrotate -f -s ~/rotate.state ~/rotate.conf; for f in service/*.log; do seq 900 >> $f; done; done',
  },
  {
    name: 'sorting, renaming and moving away',
    script: `mkdir sorted; mv */*.pdf */*.png sorted; for f in */*.txt; do mv "$f" "$f.bak"; done
      mv legal contracts; mv accounts clients projects staff ~`,
  },
  { name: 'splitting files', script: 'for f in */*.pdf; do split -b 4k "$f" "$f."; rm "$f"; done' },
  { name: 'clearing a cache', prepare: 'mkdir .cache; cp -r */ .cache', script: 'rm -r .cache' },
  {
    name: 'an importer that claims files by renaming',
    script: `for f in */*.csv; do mv "$f" "$f.processing"; done; sleep 0.5; for f in */*.processing; do mv "$f" "\${f%.processing}.done"; done`,
  },
];
