/** A GUID as it lies in memory. */
function guid(text: string): Buffer {
  const parts = text.split('-').map((part) => Buffer.from(part, 'hex'));
  return Buffer.concat(parts.map((part, n) => (n < 3 ? part.reverse() : part)));
}

/** Microsoft-Windows-Kernel-File: names, opens, writes, deletions, renames and new files. */
export const KERNEL_FILE = { id: guid('edd08927-9cc4-4e65-b970-c2560fb5c289'), keywords: 0x1e90 };

/** Microsoft-Windows-Kernel-Process: starts and ends. */
export const KERNEL_PROCESS = { id: guid('22fb2cd6-0e7b-422b-a0c7-2fad1fd0e716'), keywords: 0x10 };

/** The trace process's own events, which show how far the stream has been read. */
export const MARKS = { id: guid('6d1f3c52-8a47-4b0e-9c35-e2a7d4905b18'), keywords: 0x1 };
