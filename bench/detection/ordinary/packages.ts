import type { Ordinary } from './workload';

/** A C project in `code`, with its objects beside its sources. */
export const codeProject = (sources: number, functions: number): string => `mkdir code; cd code
  for n in $(seq ${sources}); do
    { echo '#include <stdio.h>'; for m in $(seq ${functions}); do
      echo "int f\${n}_$m(int x) { for (int i = 0; i < x; i++) x += printf(\\"%d\\", i * $m); return x; }"
    done; } > unit$n.c
  done
  echo 'int main(void) { return 0; }' > main.c
  printf 'CFLAGS = -O2 -MMD\\nmain: $(patsubst %%.c,%%.o,$(wildcard *.c))\\nclean:\\n\\trm -f main *.o *.d\\n' > Makefile`;

export const PACKAGES: Ordinary[] = [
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
    name: 'a Python environment, made anew',
    needs: ['python3'],
    prepare: `python3 -m venv --without-pip tools; mkdir scripts; for n in $(seq 40); do echo "print($n)" > scripts/job$n.py; done; python3 -m compileall -q scripts`,
    script: `python3 -m venv --clear --without-pip tools; python3 -m compileall -qf scripts; rm -r scripts/__pycache__`,
  },
  {
    name: 'Debian packages: build, unpack and replace',
    needs: ['dpkg-deb'],
    prepare: `mkdir -p ~/package/DEBIAN; cp -r legal photos ~/package; chmod 755 ~/package/DEBIAN
      printf 'Package: sample\\nVersion: 1\\nArchitecture: all\\nMaintainer: Benchmark\\nDescription: sample\\n' > ~/package/DEBIAN/control`,
    script: `for z in xz zstd gzip; do dpkg-deb -Z$z -b ~/package sample.deb > /dev/null; dpkg-deb -x sample.deb unpacked; done
      rm -r unpacked sample.deb`,
  },
  {
    name: 'a release replaced by the next',
    prepare: `mkdir -p site/1; cp -r clients legal photos site/1; ln -s 1 site/current; mkdir ~/next; mv clients legal photos ~/next`,
    script: `cp -r ~/next site/2; ln -sfn 2 site/current; rm -r site/1`,
  },
];
