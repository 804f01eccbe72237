import type {
  Footprint,
  ImportPreview,
  ImportResult,
  InviteBody,
  Member,
} from '@redoubt/shared-contracts/members';
import type { FootprintChoices } from '@redoubt/shared-contracts/footprint';
import type { ApiRequest } from '@redoubt/shared-contracts/host';
import type { Role } from '@redoubt/shared-contracts/organizations';
import { announce, follows } from '@redoubt/shared-ui/workbench';
import { api } from '../api';

export const usersOf = (organization: string): string => `/organization/${organization}/user`;

function about(
  { organization_id, entity_id }: Member,
  method: ApiRequest['method'],
  path = '',
  more = {},
): ApiRequest {
  return { method, path: usersOf(organization_id) + path, body: { user_id: entity_id, ...more } };
}

const announced = { onQueryStarted: announce('user') };

export const usersApi = api.injectEndpoints({
  endpoints: (build) => ({
    members: build.query<Member[], string>({
      query: (organization) => ({ path: usersOf(organization) }),
      providesTags: follows('user'),
    }),
    footprint: build.query<Footprint, Member>({
      query: ({ organization_id, entity_id }) => ({
        path: `${usersOf(organization_id)}/${entity_id}/footprint`,
      }),
      keepUnusedDataFor: 0,
    }),
    invite: build.mutation<Member, InviteBody & { organization: string }>({
      query: ({ organization, ...body }) => ({ method: 'POST', path: usersOf(organization), body }),
      ...announced,
    }),
    inviteList: build.mutation<ImportResult, { organization: string; text: string; role: Role }>({
      query: ({ organization, ...body }) => ({
        method: 'POST',
        path: `${usersOf(organization)}/import`,
        body,
      }),
      ...announced,
    }),
    previewList: build.mutation<ImportPreview, { organization: string; text: string; role: Role }>({
      query: ({ organization, ...body }) => ({
        method: 'POST',
        path: `${usersOf(organization)}/import/preview`,
        body,
      }),
    }),
    resend: build.mutation<Member, Member>({
      query: (member) => about(member, 'POST', '/resend'),
      ...announced,
    }),
    resetMfa: build.mutation<unknown, Member>({
      query: (member) => about(member, 'POST', '/reset_mfa'),
      ...announced,
    }),
    changeRole: build.mutation<Member, { member: Member; role: Role }>({
      query: ({ member, role }) => about(member, 'PUT', '', { role, revision: member.revision }),
      ...announced,
    }),
    remove: build.mutation<unknown, { member: Member; footprint_choices?: FootprintChoices }>({
      query: ({ member, footprint_choices }) => about(member, 'DELETE', '', { footprint_choices }),
      ...announced,
    }),
  }),
});
