import { useEffect } from 'react';

/** Browsers print the page's title in the margin, and name a PDF after it. */
export function usePrintedTitle(title: string): void {
  useEffect(() => {
    let original = document.title;
    const ended = new AbortController();
    const swap = (): void => {
      original = document.title;
      document.title = title;
    };
    addEventListener('beforeprint', swap, ended);
    addEventListener('afterprint', () => (document.title = original), ended);
    return () => ended.abort();
  }, [title]);
}
