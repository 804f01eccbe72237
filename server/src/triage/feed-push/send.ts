import { brandOfOrganization } from '../../core/brands/find-brand';
import { certificateFaultOf, type CertificateFault } from '../../core/certificate-faults';
import { OutboundError } from '../../core/outbound/guard';
import { feedDestinationContext } from '../../core/secrets/contexts';
import type { Services } from '../../core/services';
import { PRODUCT_NAME } from '../../installation';
import type { Source } from '../alerts/ocsf';
import { notice, type OcsfEvent } from './ocsf';
import type { Destination, Send } from './receiver';
import { sendToSplunk } from './splunk';
import { sendToSyslog } from './syslog';

const SENDERS: Record<Destination['kind'], Send> = {
  splunk_hec: sendToSplunk,
  syslog_tls: sendToSyslog,
};

const CERTIFICATE_FAULTS: Record<CertificateFault, string> = {
  unknown_authority:
    "The receiver's certificate is from an unknown authority. Give the CA certificate that signed it",
  wrong_name: "The receiver's certificate is for another name than the one in the address",
  out_of_date: "The receiver's certificate has expired, or is not valid yet",
};

/** Sends what `pagesFrom` gives, as `Send` does. */
export async function sendTo(
  { config, database, vault }: Services,
  destination: Destination,
  signal: AbortSignal,
  pagesFrom: (source: Source) => Parameters<Send>[1],
): Promise<string[]> {
  const brand = await brandOfOrganization(database.unscoped, destination.organization_id);
  const source = { productName: brand?.product_name ?? PRODUCT_NAME, publicUrl: config.publicUrl };
  const sealed = destination.token_sealed ?? destination.client_key_sealed;
  const noticeFor = ({ time, metadata }: OcsfEvent, reason: string): OcsfEvent =>
    notice(
      {
        id: metadata.uid,
        type: metadata.event_code,
        organization_id: metadata.tenant_uid,
        at: new Date(time),
      },
      `This event was refused, and can be read from GET /api/events. ${reason}`,
      source,
    );
  const receiver = {
    guard: config,
    destination,
    secret: sealed ? vault.open(sealed, feedDestinationContext(destination.id)) : undefined,
    sender: new URL(config.publicUrl).hostname,
    noticeFor,
    signal,
  };
  return SENDERS[destination.kind](receiver, pagesFrom(source));
}

/** For the destination's admins, without a full stop. A fault of our own goes to the log. */
export function explainFailure({ log }: Services, error: unknown): string {
  if (error instanceof OutboundError) {
    const fault = certificateFaultOf(error.cause);
    return fault ? CERTIFICATE_FAULTS[fault] : error.message.replace(/\.$/, '');
  }
  log.warn({ err: error }, 'Pushing the feed failed');
  return 'The server could not prepare the events. Its log has the cause';
}
