/** A provider's older keys went to its own hosts alone, and may have been guarded as such. */
export const enrollingCustomers = `
  alter table api_keys add column enrolls_customers boolean not null default false;
  alter table api_keys alter column enrolls_customers set default true;
`;
