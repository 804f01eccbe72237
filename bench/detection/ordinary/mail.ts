import type { Ordinary } from './workload';

const MAILDIR = `mmkdir Mail/inbox Mail/filed
  for f in */*.pdf */*.jpg; do
    { printf 'From: a@example.com\\nSubject: %s\\n\\n' "$f"; base64 "$f"; } | mdeliver Mail/inbox
  done`;

export const MAIL: Ordinary[] = [
  {
    name: 'mail: delivering, reading, filing and expunging',
    needs: ['mdeliver'],
    prepare: `${MAILDIR}`,
    script: `for f in */*.txt; do { printf 'Subject: %s\\n\\n' "$f"; cat "$f"; } | mdeliver Mail/inbox; done
      minc -q Mail/inbox; mlist Mail/inbox | mflag -S > /dev/null; mlist Mail/inbox | head -20 | mrefile Mail/filed
      mlist Mail/inbox | xargs -d '\\n' rm`,
  },
  {
    name: 'mbsync between two mail folders',
    needs: ['mbsync', 'mdeliver'],
    prepare: `${MAILDIR}
      for side in inbox filed; do printf 'MaildirStore %s\\nInbox %s/Mail/%s\\n\\n' $side "$PWD" $side; done > ~/mbsyncrc
      printf 'Channel all\\nFar :inbox:\\nNear :filed:\\nSyncState *\\nExpunge Both\\n' >> ~/mbsyncrc`,
    script: `mbsync -qc ~/mbsyncrc -a; mlist Mail/filed | mflag -T > /dev/null; mbsync -qc ~/mbsyncrc -a`,
  },
  {
    name: 'notmuch: indexing and compacting',
    needs: ['notmuch', 'mdeliver'],
    prepare: `${MAILDIR}
      printf '[database]\\npath=%s/Mail\\n' "$PWD" > ~/.notmuch-config`,
    script: `notmuch new --quiet; notmuch tag -unread "*"; notmuch compact --quiet`,
  },
  {
    name: 'procmail: sorting a mailbox',
    needs: ['formail', 'procmail'],
    prepare: `for f in */*.txt; do formail -a "Subject: $f" < "$f"; done > inbox.mbox
      printf ':0\\n%s/Sorted/\\n' "$PWD" > ~/rules`,
    script: `formail -s procmail -m ~/rules < inbox.mbox; : > inbox.mbox`,
  },
];
