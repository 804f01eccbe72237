import type { Row } from '../../core/database/tables';
import type { RefusedRecipient } from '../../core/database/tables/notifications';
import { cut, json } from '../../core/database/text';
import { brandOfMail } from '../../core/mail/brand';
import { transmit, type MailThread } from '../../core/mail/delivery';
import { refusedAmong, type Rejections } from '../../core/mail/delivery-refusals';
import type { Services } from '../../core/services';
import { reasonOf } from '../../core/startup-error';
import type { Channel } from './channels';
import type { Message } from './message';
import type { Outcome } from './outcome';

const MAX_REPLY_LENGTH = 200;

type Progress = Pick<Row<'deliveries'>, 'sent_to' | 'refused'>;

function describe({ sent_to, refused }: Progress, problem?: string): string {
  const refusals = refused.map(
    ({ address, reply, permanent }) =>
      `The mail server refused ${address} ${permanent ? 'for good' : 'for now'} (${cut(reply, MAX_REPLY_LENGTH)}).`,
  );
  const sent = sent_to.length > 0 && `Sent to ${sent_to.join(', ')}.`;
  return [...refusals, sent, problem].filter(Boolean).join(' ');
}

/** Writes to those of the channel's present addresses that no earlier attempt has settled. */
export async function sendByMail(
  services: Services,
  channel: Pick<Channel, 'organization_id' | 'addresses'>,
  earlier: Progress,
  message: Message,
  thread?: MailThread,
): Promise<Outcome> {
  const settled = [...earlier.sent_to, ...earlier.refused.map(({ address }) => address)];
  const owed = channel.addresses.filter((address) => !settled.includes(address));
  if (!owed.length)
    return {
      status: 'failed',
      detail: describe(earlier, 'No address is left to try.'),
    };

  const brand = await brandOfMail(services, '', channel.organization_id);
  let refusedNow: RefusedRecipient[];
  try {
    refusedNow = await transmit(services, brand, owed, message, thread);
  } catch (error) {
    const failure = error as Rejections & { responseCode?: number };
    refusedNow = refusedAmong(owed, failure);
    if (refusedNow.length < owed.length) {
      const status = (failure.responseCode ?? 0) >= 500 ? 'failed' : 'retrying';
      return { status, detail: describe(earlier, cut(reasonOf(error), 500)) };
    }
  }

  const taken = owed.filter((address) => !refusedNow.some((each) => each.address === address));
  const sent_to = [...earlier.sent_to, ...taken];
  const refused = [...earlier.refused, ...refusedNow];
  if (!refused.length) {
    const detail = services.config.mail.smtpUrl
      ? null
      : 'No mail server is configured, so it was written to the outbox folder.';
    return { status: 'sent', detail, sent_to };
  }
  return {
    status: refused.every(({ permanent }) => permanent) ? 'failed' : 'retrying',
    detail: describe({ sent_to, refused }),
    sent_to,
    refused: json(
      refused.filter(({ permanent }) => permanent),
      MAX_REPLY_LENGTH,
    ),
  };
}
