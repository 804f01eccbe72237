/** What each sealed value is bound to. Stored values open only under these exact strings. */

export function mfaContext(userId: string): string {
  return `mfa ${userId}`;
}

export function secretContext(organizationId: string): string {
  return `identity provider ${organizationId}`;
}

export function slackContext(organizationId: string): string {
  return `slack ${organizationId}`;
}

export function channelContext(channelId: string): string {
  return `notification channel ${channelId}`;
}

export function jobContext(queue: string): string {
  return `job ${queue}`;
}

export function feedDestinationContext(destinationId: string): string {
  return `feed destination ${destinationId}`;
}
