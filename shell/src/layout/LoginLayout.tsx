import { Callout, tokens } from '@redoubt/shared-ui';
import type { ReactElement } from 'react';
import { useSelector } from 'react-redux';
import { Outlet } from 'react-router-dom';
import { selectBrand } from '../appearance/brand';
import { useBranding } from '../appearance/use-branding';
import { selectIsLogoutUnconfirmed } from '../session/unconfirmed-logout';
import { LoginFrame } from './LoginFrame';

export function LoginLayout(): ReactElement {
  const support = useSelector(selectBrand)?.support_url;
  const isLogoutUnconfirmed = useSelector(selectIsLogoutUnconfirmed);
  return (
    <LoginFrame look={useBranding()} support={support}>
      {isLogoutUnconfirmed && (
        <div style={{ marginBottom: tokens.spacingVerticalL }}>
          <Callout intent="warning" title="The server has not confirmed your logout.">
            This browser is signed out, but the session may still be valid on the server. The
            browser keeps trying while a page of this console is open. You can also end the session
            from another device, under Sign-in and sessions.
          </Callout>
        </div>
      )}
      <Outlet />
    </LoginFrame>
  );
}
