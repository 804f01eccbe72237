import type { ConsoleConfig } from '@redoubt/shared-contracts/config';

export type CaptchaConfig = NonNullable<ConsoleConfig['captcha']>;

/** What reCAPTCHA, hCaptcha and Turnstile have in common. */
export interface CaptchaApi {
  render: (
    element: HTMLElement,
    options: { sitekey: string; callback: (token: string) => void; 'expired-callback': () => void },
  ) => unknown;
}

const GLOBALS = { recaptcha: 'grecaptcha', hcaptcha: 'hcaptcha', turnstile: 'turnstile' };
const READY = 'redoubtCaptchaReady';

let loading: Promise<CaptchaApi> | undefined;

/** Fetches the provider's script, once, and only for a form that needs it. */
export function loadCaptcha({ provider, script_url }: CaptchaConfig): Promise<CaptchaApi> {
  loading ??= new Promise((resolve, reject) => {
    const url = new URL(script_url);
    url.searchParams.set('render', 'explicit');
    url.searchParams.set('onload', READY);
    Reflect.set(window, READY, () => resolve(Reflect.get(window, GLOBALS[provider]) as CaptchaApi));
    const script = Object.assign(document.createElement('script'), { src: url.href });
    script.addEventListener('error', () => {
      loading = undefined;
      reject(
        new Error('The captcha could not be loaded. Check your connection, then reload the page.'),
      );
    });
    document.head.append(script);
  });
  return loading;
}
