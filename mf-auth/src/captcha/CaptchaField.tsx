import { Callout, Stack, toFailure, useHost, type FieldControl } from '@redoubt/shared-ui';
import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type ReactElement,
  type ReactNode,
} from 'react';
import { loadCaptcha, type CaptchaConfig } from './load-captcha';

export function captchaProblem(captcha: CaptchaConfig | null, token: string): string | false {
  return captcha !== null && !token && 'Complete the captcha first.';
}

function Widget({
  captcha,
  error,
  onChange,
}: FieldControl<string> & { captcha: CaptchaConfig }): ReactElement {
  const place = useRef<HTMLDivElement>(null);
  const [failure, setFailure] = useState<string>();
  const report = useEffectEvent(onChange);

  useEffect(() => {
    const element = document.createElement('div');
    place.current?.append(element);
    loadCaptcha(captcha).then(
      (api) =>
        element.isConnected &&
        api.render(element, {
          sitekey: captcha.site_key,
          callback: report,
          'expired-callback': () => report(''),
        }),
      (cause: unknown) => setFailure(toFailure(cause).message),
    );
    return () => element.remove();
  }, [captcha]);

  return (
    <Stack $gap="small">
      <div ref={place} />
      {(failure ?? error) && <Callout intent="error">{failure ?? error}</Callout>}
    </Stack>
  );
}

/** Shows nothing unless a captcha is configured. A token works once, so each `attempt` gets a new widget. */
export function CaptchaField({
  attempt,
  ...field
}: FieldControl<string> & { attempt: number }): ReactNode {
  const { captcha } = useHost().config;
  return captcha && <Widget key={attempt} captcha={captcha} {...field} />;
}
