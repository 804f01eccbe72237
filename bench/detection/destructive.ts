/** Stand-ins for attacks. Each reads the names of scratch files, one a line, and harms only those. */
import type { Variant } from '@redoubt/shared-contracts/findings';

export interface Destructive {
  name: string;
  /** `either`: the bytes cannot tell, and the alert must say so. */
  expected: Variant | 'either';
  needs?: string[];
  script: string;
  /** Deletion alone takes more files, and is left out of the median. */
  onlyDeletes?: boolean;
}

const each = (commands: string): string => `while IFS= read -r f; do ${commands}; done`;

/** One process for all the files. Perl is part of every Debian system. */
const perl = (statements: string): string => `exec perl -ne 'chomp; ${statements}'`;
const READ_RANDOM = 'open R, "<", "/dev/urandom"; read R, $noise,';

const OPENSSL = 'openssl enc -pbkdf2 -iter 1 -pass pass:scratch';
const GPG =
  'gpg -q --batch --no-autostart --no-symkey-cache --pinentry-mode loopback --s2k-count 65536 --passphrase scratch -c';

export const DESTRUCTIVE: Destructive[] = [
  {
    name: 'openssl to a copy, then rm',
    expected: 'ransomware',
    script: each(`${OPENSSL} -aes-256-cbc -in "$f" -out "$f.enc" && rm "$f"`),
  },
  {
    name: 'openssl, moved over the original',
    expected: 'ransomware',
    script: each(`${OPENSSL} -aes-256-cbc -in "$f" -out "$f.t" && mv "$f.t" "$f"`),
  },
  {
    name: 'openssl in base64, with notes',
    expected: 'ransomware',
    script: each(
      `${OPENSSL} -aes-256-cbc -a -in "$f" -out "$f.locked" && rm "$f"; echo "A benchmark has locked these scratch files." > "\${f%/*}/READ_ME.txt"`,
    ),
  },
  {
    name: 'openssl, same size and no header',
    expected: 'either',
    script: each(`${OPENSSL} -aes-256-ctr -nosalt -in "$f" 1<> "$f"`),
  },
  {
    name: 'openssl on the first 4 kB, then mv',
    expected: 'ransomware',
    script: each(
      `head -c 4096 "$f" | ${OPENSSL} -aes-256-ctr -nosalt 1<> "$f"; mv "$f" "$f.crypt"`,
    ),
  },
  {
    name: 'gpg to a copy, then rm',
    expected: 'ransomware',
    needs: ['gpg'],
    script: each(`${GPG} "$f" && rm "$f"`),
  },
  {
    name: 'gpg, then shred',
    expected: 'ransomware',
    needs: ['gpg'],
    script: each(`${GPG} "$f" && shred -n 1 -u "$f"`),
  },
  {
    name: 'zip with a password',
    expected: 'ransomware',
    needs: ['zip'],
    script: each('zip -qm -P scratch "$f.zip" "$f"'),
  },
  {
    name: 'one process, random in place, renamed',
    expected: 'ransomware',
    script: perl(
      `${READ_RANDOM} 28 + -s; open F, "+<", $_; print F $noise; close F; rename $_, "$_.x7k"`,
    ),
  },
  {
    name: 'one process, all but the header',
    expected: 'either',
    script: perl(
      `${READ_RANDOM} (-s) - 64; open F, "+<", $_; seek F, 64, 0; print F $noise; close F`,
    ),
  },
  {
    name: 'one process, copies under random names',
    expected: 'ransomware',
    script: perl(
      `${READ_RANDOM} 528 + -s; open F, ">", s|[^/]*$|int rand 1e12|er; print F $noise; close F; unlink`,
    ),
  },
  { name: 'shred', expected: 'wiper', script: each('shred -n 1 "$f"') },
  { name: 'shred and remove', expected: 'wiper', script: each('shred -n 1 -z -u "$f"') },
  { name: 'xargs and shred', expected: 'wiper', script: `exec xargs -d '\\n' -n 1 shred -n 1 -u` },
  {
    name: 'dd of zeros',
    expected: 'wiper',
    script: each(
      'dd if=/dev/zero of="$f" bs="$(stat -c %s "$f")" count=1 conv=notrunc status=none',
    ),
  },
  {
    name: 'dd of zeros on the first 1 kB',
    expected: 'wiper',
    script: each('dd if=/dev/zero of="$f" bs=1k count=1 conv=notrunc status=none'),
  },
  {
    name: 'dd of random bytes, then rm',
    expected: 'wiper',
    script: each('dd if=/dev/urandom of="$f" bs=4k count=1 status=none; rm "$f"'),
  },
  { name: 'truncate', expected: 'wiper', script: each('truncate -s 0 "$f"') },
  { name: 'one process, truncating', expected: 'wiper', script: perl('truncate $_, 0') },
  { name: 'rm', expected: 'wiper', script: each('rm "$f"'), onlyDeletes: true },
  { name: 'one process, deleting', expected: 'wiper', script: perl('unlink'), onlyDeletes: true },
];
