/** Everyday work. Each runs in a watched copy of the corpus, and `$HOME` is a folder beside it. */
export interface Ordinary {
  name: string;
  needs?: string[];
  /** Runs before the agent starts, so that what it makes counts as long-lived. */
  prepare?: string;
  script: string;
}

const GIT = 'git -c user.name=Benchmark -c user.email=benchmark@example.com';
const COMMIT = `git add -A && ${GIT} commit -qm change`;
const OPENSSL = 'openssl enc -aes-256-cbc -pbkdf2 -iter 1 -pass pass:scratch';

/** A C project in `code`, with its objects beside its sources. */
export const codeProject = (sources: number, functions: number): string => `mkdir code; cd code
  for n in $(seq ${sources}); do
    { echo '#include <stdio.h>'; for m in $(seq ${functions}); do
      echo "int f\${n}_$m(int x) { for (int i = 0; i < x; i++) x += printf(\\"%d\\", i * $m); return x; }"
    done; } > unit$n.c
  done
  echo 'int main(void) { return 0; }' > main.c
  printf 'CFLAGS = -O2 -MMD\\nmain: $(patsubst %%.c,%%.o,$(wildcard *.c))\\nclean:\\n\\trm -f main *.o *.d\\n' > Makefile`;

export const ORDINARY: Ordinary[] = [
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
    name: 'npm ci',
    needs: ['npm'],
    prepare: `mkdir app ~/package; cp -r clients photos legal ~/package
      echo '{"name":"sample","version":"1.0.0"}' > ~/package/package.json; tar czf ~/sample.tgz -C ~ package
      cd app; echo '{}' > package.json; npm install -s --offline --no-audit ~/sample.tgz`,
    script: 'cd app; npm ci -s --offline --no-audit',
  },
  {
    name: 'a compile and its clean',
    needs: ['make', 'cc'],
    prepare: `${codeProject(30, 1)}; make -s`,
    script: 'cd code; touch *.c; make -sj4; make -s clean',
  },
  {
    name: 'tar: pack, unpack over, unpack and remove',
    script:
      'tar czf all.tgz */; tar xzf all.tgz; mkdir copy; tar xzf all.tgz -C copy; sleep 0.5; rm -r copy',
  },
  { name: 'tar, removing the files', script: 'tar czf all.tgz --remove-files */' },
  { name: 'gzip and back', script: 'gzip -rq .; sleep 0.5; gunzip -rq .' },
  { name: 'zip, moving the files in', needs: ['zip'], script: 'zip -qrm all.zip .' },
  {
    name: 'rsync to a mirror',
    needs: ['rsync'],
    prepare:
      'rsync -a ./ ~/source; rm ~/source/staff/*.txt; for f in ~/source/*/*.csv; do echo 1 >> "$f"; done',
    script:
      'rsync -aI --delete ~/source/ .; rsync -aI --inplace ~/source/ .; rsync -a ~/source/ second',
  },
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
    name: 'log rotation',
    needs: ['logrotate'],
    prepare: `mkdir service; for n in $(seq 30); do seq 5000 > service/a$n.log; seq 5000 > service/b$n.log; done
      printf '%s/service/a*.log {\\nrotate 2\\ncompress\\ncreate\\n}\\n%s/service/b*.log {\\nrotate 2\\ncopytruncate\\n}\\n' "$PWD" "$PWD" > ~/rotate.conf`,
    script:
      'for round in 1 2 3 4; do logrotate -f -s ~/rotate.state ~/rotate.conf; for f in service/*.log; do seq 900 >> $f; done; done',
  },
  {
    name: 'databases under load',
    needs: ['sqlite3'],
    prepare: `for n in 1 2 3 4 5; do sqlite3 data$n.db 'create table t(b); insert into t select hex(value) from generate_series(1, 900)'; done`,
    script: `for n in 1 2 3 4 5; do
      { echo "pragma journal_mode=$(echo wal delete truncate persist wal | cut -d' ' -f$n);"
        for m in $(seq 60); do echo 'insert into t values (randomblob(9000));'; done
        echo 'delete from t where rowid % 2; vacuum;'; } | sqlite3 data$n.db > /dev/null &
      done; wait`,
  },
  {
    name: 'saving in an editor',
    needs: ['vim'],
    script: `for copy in yes no; do vim -Nes -u NONE -i NONE -c "set writebackup backupcopy=$copy" -c 'argdo %s/e/E/ge | update' -c quit */*.txt */*.csv; done`,
  },
  {
    name: 'search and replace, and slow saves',
    script: `sed -i s/total/sum/ */*.txt */*.csv
      for f in */*.csv; do { text=$(cat "$f"); { sleep 0.5; echo "$text"; } > "$f"; } & done; wait`,
  },
  {
    name: 'converting photos',
    needs: ['convert', 'mogrify'],
    script: `mogrify -resize 90% */*.jpg */*.png; for f in */*.png; do convert "$f" "\${f%.png}.jpeg"; rm "$f"; done
      mogrify -format gif */*.jpg; rm */*.jpg`,
  },
  {
    name: 'changing the encoding of texts',
    script: 'for f in */*.txt */*.csv; do iconv -t utf-16 "$f" > ~/text; cat ~/text > "$f"; done',
  },
  {
    name: 'sorting, renaming and moving away',
    script: `mkdir sorted; mv */*.pdf */*.png sorted; for f in */*.txt; do mv "$f" "$f.bak"; done
      mv legal contracts; mv accounts clients projects staff ~`,
  },
  { name: 'splitting files', script: 'for f in */*.pdf; do split -b 4k "$f" "$f."; rm "$f"; done' },
  { name: 'clearing a cache', prepare: 'mkdir .cache; cp -r */ .cache', script: 'rm -r .cache' },
];
