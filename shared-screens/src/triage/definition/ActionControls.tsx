import { Fragment, type ReactElement } from 'react';
import type { QueueAction, QueueActionProps, BasicAction } from './definition';
import { isBasic } from './offered-actions';

interface ActionControlsProps<Target> extends QueueActionProps<Target> {
  actions: readonly QueueAction<Target>[];
  /** Renders a basic action as a button or a menu item. */
  children: (action: BasicAction<Target>, run: () => void) => ReactElement;
}

/**
 * It stays the same while other actions come and go, so that a control keeps its focus and its open
 * menu. A primary action takes over the button of the one that it replaces.
 */
function keyOf<Target>(action: QueueAction<Target>, all: readonly QueueAction<Target>[]): string {
  if (!isBasic(action)) return `component ${all.filter((each) => !isBasic(each)).indexOf(action)}`;
  if (action.control) return `control ${action.control}`;
  if (!action.primary) return action.label;
  return `primary ${all.filter((each) => isBasic(each) && each.primary).indexOf(action)}`;
}

export function ActionControls<Target>(props: ActionControlsProps<Target>): ReactElement[] {
  const { actions, target, view, children } = props;
  return actions.map((Action) =>
    isBasic(Action) ? (
      <Fragment key={keyOf(Action, actions)}>
        {children(Action, () => Action.run(target, view))}
      </Fragment>
    ) : (
      <Action key={keyOf(Action, actions)} target={target} view={view} />
    ),
  );
}
