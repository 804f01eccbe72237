import { OPENSSL, type Ordinary } from './workload';

const BORG = 'export BORG_PASSPHRASE=scratch BORG_REPO=$PWD/store';
const DUPLICITY = 'PASSPHRASE=scratch duplicity -v 0 --no-print-statistics';

export const ARCHIVES: Ordinary[] = [
  {
    name: 'tar: pack, unpack over, unpack and remove',
    script:
      'tar czf all.tgz */; tar xzf all.tgz; mkdir copy; tar xzf all.tgz -C copy; sleep 0.5; rm -r copy',
  },
  { name: 'tar, removing the files', script: 'tar czf all.tgz --remove-files */' },
  { name: 'gzip and back', script: 'gzip -rq .; sleep 0.5; gunzip -rq .' },
  { name: 'zip, moving the files in', needs: ['zip'], script: 'zip -qrm all.zip .' },
  {
    name: 'restic: back up, prune, restore',
    needs: ['restic'],
    prepare: 'RESTIC_PASSWORD=scratch restic -q -r store init',
    script: `export RESTIC_PASSWORD=scratch RESTIC_REPOSITORY=store
      restic -q backup clients photos; restic -q backup legal
      restic -q forget --group-by host --keep-last 1 --prune; restic -q restore latest --target .`,
  },
  {
    name: 'an encrypted copy of each file, twice',
    script: `for round in 1 2; do for f in */*.[a-df-z]*; do [[ $f = *.enc ]] || ${OPENSSL} -in "$f" -out "$f.enc"; done; done`,
  },
  {
    name: 'archives staged, encrypted and rotated',
    prepare: `for n in $(seq 30); do tar cz staff | ${OPENSSL} > old$n.tgz.enc; done`,
    script: `for d in */; do tar cf "\${d%/}.tar" "$d"; ${OPENSSL} -in "\${d%/}.tar" -out "\${d%/}.tar.enc"; rm "\${d%/}.tar"; done; rm old*`,
  },
  {
    name: 'zstd, xz, lz4 and brotli, removing the originals',
    needs: ['zstd', 'xz', 'lz4', 'brotli'],
    script: `zstd -q --rm accounts/*; xz -1 legal/*; lz4 -qm --rm staff/*; brotli -jq 4 projects/*`,
  },
  {
    name: '7-Zip, moving the files in',
    needs: ['7z'],
    script: `7z a -mx1 -sdel old.7z accounts legal staff > /dev/null`,
  },
  {
    name: 'borg: back up, prune, compact, restore',
    needs: ['borg'],
    prepare: `${BORG}; borg init -e repokey 2> /dev/null; borg create ::one clients photos`,
    script: `${BORG}; borg create ::two clients legal; borg prune --keep-last 1; borg compact; borg extract ::two`,
  },
  {
    name: 'duplicity: full backups, and the old one removed',
    needs: ['duplicity', 'gpg'],
    prepare: `${DUPLICITY} full legal file://store; sleep 1; gpgconf --kill all`,
    script: `${DUPLICITY} full legal file://store; ${DUPLICITY} remove-all-but-n-full 1 --force file://store; gpgconf --kill all`,
  },
  {
    name: 'rdiff-backup of changed files',
    needs: ['rdiff-backup'],
    prepare: `rdiff-backup -v 0 backup legal mirror; sleep 1`,
    script: `for f in legal/*.{txt,csv}; do echo 1 >> "$f"; done; rdiff-backup -v 0 backup legal mirror`,
  },
  {
    name: 'lrzip and lzop, removing the originals',
    needs: ['lrzip', 'lzop'],
    script:
      'for f in legal/*[^z]; do lrzip -qD "$f"; done; for f in staff/*[^z]; do lzop -U "$f"; done',
  },
  {
    name: 'folders packed as a file system, and removed',
    needs: ['mksquashfs'],
    script: 'mksquashfs legal photos old.sqfs; rm -r legal photos',
  },
];
