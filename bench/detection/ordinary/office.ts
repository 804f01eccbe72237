import type { Ordinary } from './workload';

const SOFFICE = 'soffice --headless --convert-to';

export const OFFICE: Ordinary[] = [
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
    name: 'changing the encoding of texts',
    script: 'for f in */*.txt */*.csv; do iconv -t utf-16 "$f" > ~/text; cat ~/text > "$f"; done',
  },
  {
    name: 'LibreOffice: converting, and saving again',
    needs: ['soffice'],
    prepare: `${SOFFICE} odt --outdir letters staff/*.txt`,
    script: `${SOFFICE} odt --outdir letters staff/*.txt; ${SOFFICE} xlsx --outdir staff staff/*.csv; rm staff/*.csv`,
  },
  {
    name: 'pandoc: notes to Word and EPUB',
    needs: ['pandoc'],
    script: `for f in {legal,staff}/*.txt; do pandoc "$f" -o "\${f%.txt}.docx"; pandoc --quiet "$f" -o "\${f%.txt}.epub"; rm "$f"; done`,
  },
  {
    name: 'PDF files linearised and given a password',
    needs: ['qpdf', 'gs'],
    prepare: `mkdir scans; for n in $(seq 8); do gs -q -sDEVICE=pdfwrite -o scans/$n.pdf -c "$n 9 moveto 99 99 lineto stroke showpage"; done`,
    script: `for f in scans/*.pdf; do qpdf --linearize --replace-input "$f"; qpdf --encrypt a b 256 -- --replace-input "$f"; done`,
  },
  {
    name: 'line endings changed, and files renamed in bulk',
    needs: ['unix2dos', 'rename'],
    script: `unix2dos -q */*.txt */*.csv; rename 's/item /2026-/' */*.*`,
  },
];
