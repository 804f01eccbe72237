import type { Coverage } from '@redoubt/shared-contracts/agent-protocol';
import { errorCode, systemCause } from '../failure';

export type Problem = Coverage['problems'][number];

const GRANT_ACCESS = "Let the agent's user read it, or run the agent as root.";

/** Why a folder is not being watched. */
export function folderProblem(folder: string, error: unknown): Problem {
  switch (errorCode(error)) {
    case 'ENOSPC':
      return {
        folder,
        cause: 'The system has run out of inotify watches.',
        cure: 'Raise the limit, for example with: sysctl fs.inotify.max_user_watches=1048576',
      };
    case 'EMFILE':
      return {
        folder,
        cause: 'The system has run out of inotify instances or open files.',
        cure: 'Raise the limit, for example with: sysctl fs.inotify.max_user_instances=1024',
      };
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

export function noWriterProblem(folder: string, error: unknown): Problem {
  const effect = 'so writers here are only guessed and never suspended.';
  switch (errorCode(error)) {
    case 'EXDEV':
      return {
        folder,
        cause: `This kernel has no fanotify on a btrfs subvolume, ${effect}`,
        cure: 'Use Linux 6.8 or newer.',
      };
    case 'EMFILE':
      return {
        folder,
        cause: `Each btrfs subvolume takes a fanotify group and none is left, ${effect}`,
        cure: 'Exclude snapshots, or raise the limit and restart the agent: sysctl fs.fanotify.max_user_groups=1024',
      };
    default:
      return {
        folder,
        cause: `This file system refuses fanotify (${systemCause(error)}), ${effect}`,
        cure: 'Use a newer kernel, or keep the files on ext4, XFS or btrfs.',
      };
  }
}

export function overflowProblem(at: Date, sensor: string): Problem {
  const setting = sensor === 'fanotify' ? 'fanotify' : 'inotify';
  return {
    cause: `Changes came faster than the agent could read them at ${at.toISOString()}. It has looked at every file again, but cannot tell who changed them.`,
    cure: `If it recurs, exclude busy folders, or raise the limit and restart the agent: sysctl fs.${setting}.max_queued_events=262144`,
  };
}
