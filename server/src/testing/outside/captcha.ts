import { randomUUID } from 'node:crypto';
import { serve } from './http';

const SECRET = 'captcha-stand-in-secret';

/** A checkbox, "I am not a robot", behind the API that the three services share. */
const script = (url: string) => `(() => {
  const widgets = [];
  const api = {
    ready: (then) => then(),
    render(target, options) {
      const label = document.createElement('label');
      const box = Object.assign(document.createElement('input'), { type: 'checkbox' });
      const widget = { label, box, token: '' };
      box.addEventListener('change', async () => {
        widget.token = (await (await fetch('${url}/solve')).json()).token;
        options.callback?.(widget.token);
      });
      label.append(box, ' I am not a robot');
      const find = (name) => document.getElementById(name) ?? document.querySelector(name);
      (typeof target === 'string' ? find(target) : target).append(label);
      return widgets.push(widget) - 1;
    },
    getResponse: (id = 0) => widgets[id].token,
    reset(id = 0) {
      widgets[id].token = '';
      widgets[id].box.checked = false;
    },
    remove: (id = 0) => widgets[id].label.remove(),
  };
  window.grecaptcha = window.hcaptcha = window.turnstile = api;
  window[new URL(document.currentScript.src).searchParams.get('onload')]?.();
})();`;

export async function startCaptcha() {
  const solved = new Set<string>();
  function solve(): string {
    const token = randomUUID();
    solved.add(token);
    return token;
  }

  const server = await serve(({ url, form, response }) => {
    response.setHeader('access-control-allow-origin', '*');
    if (url.pathname === '/solve') return { token: solve() };
    if (url.pathname === '/siteverify') {
      return { success: form.get('secret') === SECRET && solved.delete(form.get('response')!) };
    }
    response.setHeader('content-type', 'text/javascript');
    return script(url.origin);
  });

  return {
    ...server,
    settings: {
      REDOUBT_CAPTCHA_SITE_KEY: 'captcha-stand-in-site',
      REDOUBT_CAPTCHA_SECRET: SECRET,
      REDOUBT_CAPTCHA_SCRIPT_URL: `${server.url}/api.js?render=explicit`,
      REDOUBT_CAPTCHA_VERIFY_URL: `${server.url}/siteverify`,
    },
    /** A token that passes once. */
    solve,
  };
}
