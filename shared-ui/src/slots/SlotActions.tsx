import { Button } from '@fluentui/react-components';
import type { SlotName, SlotProps } from '@redoubt/shared-contracts/slots';
import { createElement, useState, type ReactElement } from 'react';
import type { SlotPart } from './use-slot';

type ActionSlot = Extract<SlotName, `${string}.action`>;

interface SlotActionsProps<Name extends ActionSlot> {
  parts: readonly SlotPart<Name>[];
  props: Omit<SlotProps[Name], 'onClose'>;
  size?: 'small' | 'medium';
}

/** A button for each part, and the part that the user has chosen. Give it the subject's id as `key`. */
export function SlotActions<Name extends ActionSlot>({
  parts,
  props,
  size = 'small',
}: SlotActionsProps<Name>): ReactElement {
  const [chosenKey, choose] = useState<string>();
  const chosen = parts.find(({ key }) => key === chosenKey);
  const onClose = (): void => choose(undefined);
  return (
    <>
      {parts.map(({ key, title }) => (
        <Button key={key} size={size} onClick={() => choose(key)}>
          {title}
        </Button>
      ))}
      {chosen && createElement(chosen.Component, { ...props, onClose } as SlotProps[Name])}
    </>
  );
}
