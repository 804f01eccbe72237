import { errorCode, systemCause } from '../failure';
import { HAS_WINDOWS_PATHS } from '../paths';
import type { Problem } from '../platform/file-sensor';

const GRANT_ACCESS = HAS_WINDOWS_PATHS
  ? "Let the agent's account read it. The service runs as SYSTEM."
  : "Let the agent's user read it, or run the agent as root.";

/** Why a folder is not being watched. */
export function folderProblem(folder: string, error: unknown): Problem {
  switch (errorCode(error)) {
    case 'ENOENT':
    case 'ENOTDIR':
    case 'ELOOP':
      return {
        folder,
        cause: 'The folder no longer exists.',
        cure: 'Restore it, and the agent will watch it again.',
      };
    case 'EACCES':
    case 'EPERM':
      return { folder, cause: 'The agent may not read this folder.', cure: GRANT_ACCESS };
    default:
      return {
        folder,
        cause: `The folder cannot be watched: ${systemCause(error)}.`,
        cure: 'Check the folder and its file system. The agent keeps trying.',
      };
  }
}

export function unreadableFileProblem(folder: string, error: unknown): Problem {
  return {
    folder,
    cause: `A file in this folder cannot be read: ${systemCause(error)}.`,
    cure: GRANT_ACCESS,
  };
}

export function tooManyFilesProblem(folder: string, limit: number): Problem {
  return {
    folder,
    cause: `The agent already follows ${limit} files, which is its limit.`,
    cure: 'Watch fewer or smaller folders.',
  };
}

export function replacedProblem(folder: string): Problem {
  return {
    folder,
    cause: 'This folder is new at a watched path, and the agent has not yet read all of its files.',
    cure: 'Wait for it to finish.',
  };
}

export const UNREAD_COPIES: Problem = {
  cause:
    'Files are being copied in faster than the agent reads them. The new copies are not yet watched.',
  cure: 'Wait for the copying to end. If it never does, exclude that folder.',
};

export const MANY_LOCKED_FILES: Problem = {
  cause:
    'Programs keep very many files locked, and the agent cannot read those until they are free.',
  cure: 'If that is usual, exclude their folders.',
};

export function overflowProblem(at: Date, cure: string): Problem {
  return {
    cause: `Changes came faster than the agent could read them at ${at.toISOString()}. It has looked at every file again, but cannot tell who changed them.`,
    cure,
  };
}
