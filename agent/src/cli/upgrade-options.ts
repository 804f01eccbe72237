import { InvalidArgumentError, Option } from 'commander';
import type { VersionFolders } from '../platform/version-folders';
import { warn } from '../terminal';
import { Installation } from '../upgrade/installation';
import type { UpgradePermission } from '../upgrade/upgrader';

const SECONDS = { min: 5, default: 600, max: 3000 };

export interface UpgradeOptions {
  allowUpgrade?: boolean;
  upgradeTimeout: number;
}

function seconds(typed: string): number {
  const value = Number(typed);
  if (Number.isInteger(value) && value >= SECONDS.min && value <= SECONDS.max) return value;
  throw new InvalidArgumentError(`Give a whole number from ${SECONDS.min} to ${SECONDS.max}.`);
}

export function upgradeTimeoutOption(): Option {
  return new Option('--upgrade-timeout <seconds>', 'how long a new version has to pass its checks')
    .default(SECONDS.default)
    .argParser(seconds);
}

export function upgradePermission(
  versions: VersionFolders,
  options: UpgradeOptions,
): UpgradePermission | undefined {
  if (!options.allowUpgrade) return undefined;
  const installation = Installation.ofThisProcess(versions);
  if (installation) return { installation, timeoutSeconds: options.upgradeTimeout };
  warn(
    'Upgrades are not offered, as nothing could bring this version back. Give --allow-upgrade to the installer, and start the agent with redoubt-agent-start.',
  );
}
