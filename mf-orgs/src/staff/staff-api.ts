import type { EmployeeBody, StaffMember } from '@redoubt/shared-contracts/platform';
import { announce, follows } from '@redoubt/shared-ui/workbench';
import { api } from '../api';

export const staffApi = api.injectEndpoints({
  endpoints: (build) => ({
    staff: build.query<StaffMember[], void>({
      query: () => ({ path: '/platform/staff' }),
      providesTags: follows('user'),
    }),
    setEmployee: build.mutation<unknown, EmployeeBody>({
      query: (body) => ({ method: 'PUT', path: '/platform/employee', body }),
      onQueryStarted: announce('user'),
    }),
  }),
});
