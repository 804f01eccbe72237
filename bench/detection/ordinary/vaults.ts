import type { Ordinary } from './workload';

const RENEW = `for n in 1 2 3 4 5 6; do
  openssl req -x509 -newkey ed25519 -nodes -subj /CN=example.com -keyout keys/$n.key -out keys/$n.crt
  openssl pkcs12 -export -passout pass:scratch -inkey keys/$n.key -in keys/$n.crt -out keys/$n.p12
  openssl rand -out keys/$n.secret 32; openssl rand -base64 -out keys/$n.token 48; done`;

export const VAULTS: Ordinary[] = [
  {
    name: 'KeePassXC: saving six vaults',
    needs: ['keepassxc-cli'],
    prepare: `for n in $(seq 6); do printf 'pw\\npw\\n' | keepassxc-cli db-create -q -t 100 -p team$n.kdbx; done`,
    script: `for round in 1 2 3; do for f in *.kdbx; do echo pw | keepassxc-cli add -q -u me -g $f site$round; done; done
      for f in *.kdbx; do echo pw | keepassxc-cli edit -q -g $f site1; done`,
  },
  {
    name: 'pass: new passwords, moved and removed',
    needs: ['pass', 'gpg'],
    prepare: `export PASSWORD_STORE_DIR=$PWD/passwords; gpg -q --batch --passphrase '' --quick-gen-key benchmark future-default
      pass init benchmark; for n in $(seq 25); do pass generate work/site$n; done; gpgconf --kill all`,
    script: `export PASSWORD_STORE_DIR=$PWD/passwords
      for n in $(seq 6); do pass generate -i work/site$n; done; pass mv work old; pass rm -rf old; gpgconf --kill all`,
  },
  {
    name: 'age: secrets encrypted to a new key',
    needs: ['age', 'age-keygen'],
    prepare: `age-keygen -o ~/old; age-keygen -o ~/new; mkdir secrets
      for f in */*.txt; do age -e -i ~/old -o "secrets/\${f##*/}.age" "$f"; done`,
    script: `for f in secrets/*; do age -d -i ~/old "$f" | age -e -i ~/new > "$f.new"; mv "$f.new" "$f"; done`,
  },
  {
    name: 'keys and certificates renewed',
    needs: ['openssl'],
    prepare: `mkdir keys; ${RENEW}`,
    script: `${RENEW}`,
  },
];
