import type { ReactElement } from 'react';
import type { View } from '../core/views';
import { MainLayout } from '../layout/MainLayout';
import { OrganizationGate } from '../organization/OrganizationGate';
import { SlotsProvider } from '../remotes/SlotsProvider';
import { MainView } from './MainView';
import { PageNotFound } from './PageNotFound';

/**
 * Everything behind sign-in, in a chunk of its own. Each of those routes renders this component,
 * so the layout stays mounted from one to the next.
 */
export default function MainPage({ view }: { view?: View }): ReactElement {
  return (
    <MainLayout>
      <SlotsProvider>
        <OrganizationGate>{view ? <MainView view={view} /> : <PageNotFound />}</OrganizationGate>
      </SlotsProvider>
    </MainLayout>
  );
}
