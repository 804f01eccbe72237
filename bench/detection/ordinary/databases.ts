import type { Ordinary } from './workload';

const CREATE_RRD = `for n in 1 2 3 4 5; do
  rrdtool create $n.rrd --start 1800000000 --step 60 DS:load:GAUGE:120:U:U RRA:AVERAGE:0.5:1:500; done`;

export const DATABASES: Ordinary[] = [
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
    name: 'Redis: snapshots and a rewritten journal',
    needs: ['redis-server', 'redis-cli'],
    prepare: `mkdir store`,
    script: `redis-server --port 0 --unixsocket ~/redis --dir store --appendonly yes > /dev/null &
      until redis-cli -s ~/redis ping &> /dev/null; do sleep 0.1; done
      for f in */*.jpg; do redis-cli -s ~/redis -x set "$f" < "$f"; redis-cli -s ~/redis save; done
      redis-cli -s ~/redis bgrewriteaof; sleep 0.5; redis-cli -s ~/redis flushall; redis-cli -s ~/redis shutdown; wait`,
  },
  {
    name: 'GDBM and LMDB stores, filled and compacted',
    needs: ['gdbmtool', 'mdb_load'],
    prepare: `for n in 1 2 3 4 5; do gdbmtool -n $n.gdbm store a b; printf 'a\\nb\\n' | mdb_load -nT $n.lmdb; done`,
    script: `for n in 1 2 3 4 5; do
      for m in $(seq 20); do echo "store $m $(openssl rand -hex 900)"; done | gdbmtool $n.gdbm; gdbmtool $n.gdbm reorganize
      { printf 'VERSION=3\\nformat=bytevalue\\nHEADER=END\\n'; for m in $(seq 10 30); do echo " $m"; echo " $(openssl rand -hex 9000)"; done; echo DATA=END; } | mdb_load -n $n.lmdb
      mdb_copy -n -c $n.lmdb $n.copy; mv $n.copy $n.lmdb; done`,
  },
  {
    name: 'round-robin databases, updated and made anew',
    needs: ['rrdtool'],
    prepare: `${CREATE_RRD}`,
    script: `for f in *.rrd; do rrdtool update $f $(for n in $(seq 200); do echo $((1800000000 + n * 60)):$RANDOM; done); done; ${CREATE_RRD}`,
  },
  {
    name: 'SQLite dumps, compressed and rotated',
    needs: ['sqlite3'],
    prepare: `sqlite3 shop.db 'create table t as select randomblob(200) from generate_series(1, 99)'
      mkdir dumps; for n in $(seq 25); do sqlite3 shop.db .dump | gzip > dumps/old$n.sql.gz; done`,
    script: `for n in $(seq 25); do sqlite3 shop.db .dump | gzip > dumps/new$n.sql.gz; rm dumps/old$n.sql.gz; done`,
  },
  {
    name: 'SQLCipher: writing, and changing the key',
    needs: ['sqlcipher'],
    prepare: `for n in 1 2 3 4; do sqlcipher $n.db "pragma key='a'; create table t(a)"; done`,
    script: `for n in 1 2 3 4; do sqlcipher $n.db "pragma key='a'; insert into t values (1); pragma rekey='b'"; done`,
  },
];
