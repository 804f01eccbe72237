import type { ServingConfig } from '../config/config';
import { PRODUCT_NAME } from '../installation';

export interface Brand {
  productName: string;
  sender: { name: string; address: string };
}

/** The one place that decides in whose name mail is written and sent. */
export function brandOfMail({ mail, publicUrl }: ServingConfig): Brand {
  const { hostname } = new URL(publicUrl);
  const domain = /^[\d.]+$|^\[/.test(hostname) ? 'localhost' : hostname;
  return {
    productName: PRODUCT_NAME,
    sender: {
      name: mail.from?.name || PRODUCT_NAME,
      address: mail.from?.address ?? `no-reply@${domain}`,
    },
  };
}
