export const fleet = `
  alter table organizations
    add column exclusions text[] not null default '{}',
    add column sensitivity text not null default 'normal',
    add column decoys boolean not null default false;
`;
