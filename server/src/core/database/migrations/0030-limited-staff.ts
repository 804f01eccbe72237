const CUSTOMERS = `
    add column customers text[],
    add check (customers is null or role <> 'admin')`;

export const limitedStaff = `
  -- Null is every customer. A list that has lost its last customer stays a list, and reaches none.
  alter table memberships ${CUSTOMERS};
  alter table invitations ${CUSTOMERS};
  alter table former_members add column customers text[];
`;
