import type { Ordinary } from './workload';

const RENAMED_SOURCE =
  'cp -a . ~/source; for f in ~/source/{legal,photos}/*[^z]; do mv "$f" "${f/item /case-}"; done';
const UNISON = 'unison -batch -silent -confirmbigdel=false ~/source . > /dev/null';
const CRYPT = `export RCLONE_CONFIG_VAULT_TYPE=crypt RCLONE_CONFIG_VAULT_REMOTE=$PWD/vault
  export RCLONE_CONFIG_VAULT_PASSWORD=$(rclone obscure scratch)`;

export const SYNC: Ordinary[] = [
  {
    name: 'rsync to a mirror',
    needs: ['rsync'],
    prepare:
      'rsync -a ./ ~/source; rm ~/source/staff/*.txt; for f in ~/source/*/*.csv; do echo 1 >> "$f"; done',
    script:
      'rsync -aI --delete ~/source/ .; rsync -aI --inplace ~/source/ .; rsync -a ~/source/ second',
  },
  {
    name: 'rclone, after files were renamed at the source',
    needs: ['rclone'],
    prepare: `${RENAMED_SOURCE}`,
    script: `rclone -q sync ~/source .`,
  },
  {
    name: 'rsync, deleting last, after files were renamed',
    needs: ['rsync'],
    prepare: `${RENAMED_SOURCE}`,
    script: `rsync -a --delete-after ~/source/ .`,
  },
  {
    name: 'rsync, deleting first, after files were renamed',
    needs: ['rsync'],
    prepare: `cp -a . ~/source; for f in ~/source/legal/*[^z]; do mv "$f" "\${f/item /case-}"; done`,
    script: `rsync -a --delete ~/source/ .`,
  },
  {
    name: 'unison, after files were renamed',
    needs: ['unison'],
    prepare: `cp -a . ~/source; ${UNISON}; for f in ~/source/{legal,photos}/*[^z]; do mv "$f" "\${f/item /case-}"; done`,
    script: `${UNISON}`,
  },
  {
    name: 'rclone to an encrypted remote, and back',
    needs: ['rclone'],
    prepare: `${CRYPT}; rclone -q sync staff vault:`,
    script: `${CRYPT}; rclone -q sync legal vault:; rclone -q copy -I vault: legal`,
  },
  {
    name: 'a mirror that removes decoys and a few documents',
    needs: ['rsync'],
    decoys: true,
    prepare: `cp -a . ~/source; rm ~/source/accounts/*.{txt,pdf,csv}`,
    script: `until find . -name '00-*' | grep -q .; do sleep 0.1; done; rsync -a --delete ~/source/ .`,
  },
  {
    name: 'removing duplicates',
    needs: ['jdupes'],
    prepare: `mkdir imported; n=0; for f in {legal,photos}/*; do cp "$f" "imported/scan-$((++n)).\${f##*.}"; done`,
    script: `jdupes -qrdN . > /dev/null`,
  },
];
