import { useHost } from '@redoubt/shared-ui';

/** Says that a change has gone through. A refusal has had its own toast, and has put the row back. */
export function useReport(): (change: Promise<unknown>, message: string) => void {
  const { notify } = useHost();
  return (change, message) =>
    void change.then(() => notify({ kind: 'success', message }), console.warn);
}
