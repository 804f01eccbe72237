import { OPENSSL, type Ordinary } from './workload';

const GIT = 'git -c user.name=Benchmark -c user.email=benchmark@example.com';
const COMMIT = `git add -A && ${GIT} commit -qm change`;
const SEAL = `for f in legal/*; do ${OPENSSL} -in "$f" -out ~/sealed; cat ~/sealed > "$f"; done
  truncate -s 0 staff/*.txt staff/*.csv`;

export const VERSION_CONTROL: Ordinary[] = [
  {
    name: 'git checkout',
    needs: ['git'],
    prepare: `git init -qb one; ${COMMIT}; git checkout -qb two; git rm -qr clients legal photos
      for f in */*.txt */*.csv; do echo changed >> "$f"; done; ${COMMIT}; git checkout -q one`,
    script: 'git checkout -q two; git checkout -q one; git checkout -q two; git gc -q',
  },
  {
    name: 'git clean',
    needs: ['git'],
    prepare: `git init -q; git add accounts; ${GIT} commit -qm start`,
    script: 'git clean -qfdx',
  },
  {
    name: 'git-crypt: lock and unlock',
    needs: ['git', 'git-crypt'],
    prepare: `git init -q; git-crypt init; git-crypt export-key ~/key
      echo 'legal/** filter=git-crypt diff=git-crypt' > .gitattributes; ${COMMIT}`,
    script: `git-crypt lock; sleep 1; git-crypt unlock ~/key`,
  },
  {
    name: 'git: a packed branch with encrypted and empty files',
    needs: ['git'],
    prepare: `git init -qb one; ${COMMIT}; git checkout -qb two; ${SEAL}; ${COMMIT}; git checkout -q one; git gc -q`,
    script: `git checkout -q two; sleep 2; git checkout -q one`,
  },
  {
    name: 'git: stash and reset',
    needs: ['git'],
    prepare: `git init -q; ${COMMIT}; for f in */*.txt; do echo more >> "$f"; cp "$f" "$f.draft"; done`,
    script: `${GIT} stash -qu; git stash pop -q; git reset -q --hard; git clean -qfd`,
  },
  {
    name: 'Mercurial: updating to encrypted files',
    needs: ['hg'],
    prepare: `hg init; hg -q commit -Au Benchmark -m one; ${SEAL}; hg -q commit -u Benchmark -m two; hg -q update 0`,
    script: `hg -q update 1; sleep 2; hg -q update null; hg -q update 0`,
  },
  {
    name: 'Subversion: updating to encrypted files',
    needs: ['svn', 'svnadmin'],
    prepare: `svnadmin create ~/store; svn -q checkout file://$HOME/store .; svn -q add *; svn -q commit -m one
      ${SEAL}; svn -q commit -m two; svn -q update -r 1`,
    script: `svn -q update; sleep 2; svn -q update -r 1`,
  },
];
