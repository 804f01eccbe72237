import { SearchRegular } from '@fluentui/react-icons/svg/search';
import { IconButton } from '@redoubt/shared-ui/workbench';
import { useLayoutEffect, useState, type ReactElement } from 'react';
import { JumpDialog } from './JumpDialog';

export function Jump(): ReactElement {
  const [open, setOpen] = useState(false);
  // Not a passive effect, which on a busy machine runs well after the button is on screen.
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      // Autofill sends key events that have no key.
      if (!(event.ctrlKey || event.metaKey) || event.key?.toLowerCase() !== 'k') return;
      event.preventDefault();
      setOpen(true);
    }
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);
  return (
    <>
      <IconButton
        label="Jump to a screen, customer or host (Ctrl+K)"
        icon={<SearchRegular />}
        onClick={() => setOpen(true)}
      />
      {open && <JumpDialog onClose={() => setOpen(false)} />}
    </>
  );
}
