import type { FindingProcess, ProcessDetails } from '@redoubt/shared-contracts/findings';

/** A process with its ancestors, and what it was reported for. */
export interface ProcessLine {
  process: FindingProcess;
  mark: { label: string; isThreat: boolean };
}

export interface ProcessNode {
  key: string;
  details: ProcessDetails;
  marks: ProcessLine['mark'][];
  parent?: ProcessNode;
  children: ProcessNode[];
  /** It was given as its own ancestor, as happens when the system reuses an id. */
  isInCircle?: boolean;
}

function keyOf({ pid, start_time, path, name }: ProcessDetails): string {
  return JSON.stringify(start_time ? [pid, start_time] : [pid, path ?? name]);
}

function descendsFrom(node: ProcessNode | undefined, ancestor: ProcessNode): boolean {
  return !!node && (node === ancestor || descendsFrom(node.parent, ancestor));
}

/** Joins the lines where they share a process, and gives the roots. A link that would close a circle is left out. */
export function forestOf(lines: readonly ProcessLine[]): ProcessNode[] {
  const nodes = new Map<string, ProcessNode>();
  for (const { process, mark } of lines) {
    const line = [process, ...process.parents].map((details) => {
      const key = keyOf(details);
      const node = nodes.get(key) ?? { key, details, marks: [], children: [] };
      node.details = { ...details, ...node.details };
      nodes.set(key, node);
      return node;
    });
    const [own] = line;
    if (own && !own.marks.some(({ label }) => label === mark.label)) own.marks.push(mark);
    for (const [index, node] of line.entries()) {
      const parent = line[index + 1];
      if (!parent || node.parent) continue;
      node.isInCircle = descendsFrom(parent, node);
      if (node.isInCircle) break;
      node.parent = parent;
      parent.children.push(node);
    }
  }
  return [...nodes.values()].filter(({ parent }) => !parent);
}
