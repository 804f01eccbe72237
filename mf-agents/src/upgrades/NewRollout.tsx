import { LockClosedRegular } from '@fluentui/react-icons/svg/lock-closed';
import { UpgradePreview } from '@redoubt/shared-screens/fleet';
import {
  AppLink,
  Button,
  EmptyState,
  Form,
  Row,
  Stack,
  SubmitButton,
  TextField,
  tokens,
  useForm,
  useHost,
  useOrganization,
} from '@redoubt/shared-ui';
import {
  FieldPair,
  Page,
  plural,
  SelectField,
  useChange,
  useRead,
} from '@redoubt/shared-ui/workbench';
import { useState, type ReactElement } from 'react';
import styled from 'styled-components';
import { CustomerChoice } from './CustomerChoice';
import { checkPlan, hostChoiceOf, INITIAL_PLAN, numbersOf } from './plan-values';
import { PreviewHosts, type Listing } from './PreviewHosts';

const ORDERS = [
  { value: 'spread', label: 'A host of each customer in turn' },
  { value: 'by_customer', label: 'Customer by customer, smallest first' },
] as const;

const FIRST_PAGE: Listing = { show: 'included', page: 1, per_page: 50 };
const query = { scope: 'managed' } as const;

const Sides = styled.div`
  display: flex;
  flex: 1;
  flex-wrap: wrap;
  gap: ${tokens.spacingVerticalXL} ${tokens.spacingHorizontalXXL};
  margin-top: ${tokens.spacingVerticalS};

  > form {
    flex: 0 1 24rem;
    min-width: 0;
  }

  > section {
    flex: 1 1 28rem;
    min-height: 32rem;
  }
`;

function Plan(): ReactElement {
  const { navigate } = useHost();
  const isClient = useOrganization().organization_type === 'client';
  const change = useChange('rollout');
  const form = useForm({
    initial: INITIAL_PLAN,
    validate: checkPlan,
    async onSubmit(values): Promise<void> {
      const body = {
        ...hostChoiceOf(values),
        ...numbersOf(values),
        version: preview.data?.version,
      };
      const { entity_id } = await change({ path: '/rollouts', query, body });
      navigate(`/agents/upgrades/${entity_id}`);
    },
  });
  const choice = hostChoiceOf(form.values);
  // A page that was turned to belongs to the choice for which it was.
  const [turned, setTurned] = useState({ ...FIRST_PAGE, choice: '' });
  const { show, per_page } = turned;
  const listing = {
    show,
    per_page,
    page: turned.choice === JSON.stringify(choice) ? turned.page : 1,
  };
  const preview = useRead(
    choice && {
      method: 'POST',
      path: '/rollouts/preview',
      query,
      body: { ...choice, ...listing },
      quiet: true,
    },
    ['rollout'],
    { dropWhenUnused: true, keepPrevious: true },
  );
  const tags = useRead({ path: '/agents/tags', query, quiet: true }, ['agent']).data ?? [];

  return (
    <Sides>
      <Form form={form}>
        <CustomerChoice {...form.field('organization_ids')} />
        <SelectField
          {...form.field('tag')}
          label="Hosts"
          options={[
            { value: '', label: 'All hosts' },
            ...tags.map(({ tag }) => ({ value: tag, label: `Tagged ${tag}` })),
          ]}
        />
        <TextField
          {...form.field('stages')}
          label="Stages"
          hint="The percentage of the hosts that each stage reaches."
        />
        {!isClient && <SelectField {...form.field('order')} label="Order" options={ORDERS} />}
        <FieldPair>
          <TextField
            {...form.field('wait_minutes')}
            label="Minutes between stages"
            inputMode="numeric"
          />
          <TextField
            {...form.field('allowed_failures')}
            label="Failures allowed"
            inputMode="numeric"
          />
          <TextField {...form.field('at_once')} label="Hosts at once" inputMode="numeric" />
          <TextField
            {...form.field('offline_hours')}
            label="Hours for offline hosts"
            inputMode="numeric"
          />
        </FieldPair>
        <Row>
          {preview.data?.included === 0 ? (
            <Button disabledFocusable>No host to upgrade</Button>
          ) : (
            <SubmitButton form={form}>
              {preview.data ? `Upgrade ${plural(preview.data.included, 'host')}` : 'Upgrade'}
            </SubmitButton>
          )}
          <AppLink to="/agents/upgrades" button="secondary">
            Cancel
          </AppLink>
        </Row>
      </Form>
      <Stack as="section" aria-label="Preview" $gap="small">
        {preview.data && <UpgradePreview preview={preview.data} />}
        <PreviewHosts
          preview={preview}
          listing={listing}
          onChange={(next) => setTurned({ ...next, choice: JSON.stringify(choice) })}
        />
      </Stack>
    </Sides>
  );
}

export function NewRollout(): ReactElement {
  const { role, name } = useOrganization();
  return (
    <Page
      title="New rollout"
      description="Each agent restarts and runs a drill. If the new one fails, the old one returns by itself."
    >
      {role === 'admin' ? (
        <Plan />
      ) : (
        <EmptyState icon={<LockClosedRegular />} title="Only an admin can start a rollout">
          Ask an admin of {name}.
        </EmptyState>
      )}
    </Page>
  );
}
