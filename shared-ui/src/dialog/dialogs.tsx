import {
  Button,
  Dialog as FluentDialog,
  DialogActions,
  DialogBody,
  DialogContent,
  DialogSurface,
  DialogTitle,
  makeStyles,
  tokens,
} from '@fluentui/react-components';
import { useId, useRef, type ReactElement, type ReactNode } from 'react';
import { Form, keepFocusOnPress, SubmitButton } from '../form/Form';
import { TextField } from '../form/TextField';
import { useForm, type FormControl } from '../form/use-form';
import { Stack } from '../layout/primitives';
import { useReturnFocus } from '../layout/use-return-focus';

const useStyles = makeStyles({
  surface: { width: '32em', maxWidth: 'calc(100vw - 16px)', overflowWrap: 'anywhere' },
  body: { outlineStyle: 'none' },
  destructive: {
    backgroundColor: tokens.colorStatusDangerBackground3,
    ':hover': { backgroundColor: tokens.colorStatusDangerBackground3Hover },
    ':hover:active': { backgroundColor: tokens.colorStatusDangerBackground3Pressed },
  },
});

interface DialogProps {
  title: string;
  onClose: () => void;
  actions: ReactNode;
  children: ReactNode;
}

/** Open for as long as it is rendered. A click beside it does not close it, so no entry is lost. */
export function Dialog({ title, onClose, actions, children }: DialogProps): ReactElement {
  const styles = useStyles();
  const body = useRef<HTMLDivElement>(null);
  useReturnFocus();
  return (
    <FluentDialog open onOpenChange={(_event, { type }) => type === 'escapeKeyDown' && onClose()}>
      <DialogSurface
        className={styles.surface}
        onMouseDown={keepFocusOnPress}
        // With no enabled control, Fluent focuses the surface. Its focus trap starts only once focus is
        // inside of that, and until then hides the dialog from screen readers.
        onFocus={({ target, currentTarget }) => target === currentTarget && body.current?.focus()}
      >
        <DialogBody ref={body} className={styles.body} tabIndex={-1}>
          <DialogTitle>{title}</DialogTitle>
          <DialogContent>
            <Stack>{children}</Stack>
          </DialogContent>
          <DialogActions fluid>{actions}</DialogActions>
        </DialogBody>
      </DialogSurface>
    </FluentDialog>
  );
}

interface FormDialogProps extends Omit<DialogProps, 'actions'> {
  form: FormControl;
  submitLabel: string;
  destructive?: boolean;
}

export function FormDialog(props: FormDialogProps): ReactElement {
  const { form, submitLabel, destructive, children, ...dialog } = props;
  const styles = useStyles();
  const id = useId();
  const actions = (
    <>
      <SubmitButton
        form={form}
        formId={id}
        className={destructive ? styles.destructive : undefined}
      >
        {submitLabel}
      </SubmitButton>
      <Button onClick={dialog.onClose}>Cancel</Button>
    </>
  );
  return (
    <Dialog {...dialog} actions={actions}>
      <Form id={id} form={form}>
        {children}
      </Form>
    </Dialog>
  );
}

interface ConfirmDialogProps extends Omit<DialogProps, 'actions'> {
  /** It destroys nothing, so its button is not red. */
  harmless?: boolean;
  confirmLabel: string;
  /** A name that must be typed first. */
  typeToConfirm?: string;
  /** The dialog closes when this resolves, and shows why if it rejects. */
  onConfirm: () => unknown;
}

/** Asks before what cannot be undone. Its text names the customer, the object and the count. */
export function ConfirmDialog(props: ConfirmDialogProps): ReactElement {
  const { confirmLabel, harmless, typeToConfirm, onConfirm, children, ...dialog } = props;
  const form = useForm({
    initial: { typed: '' },
    validate: ({ typed }) => ({
      typed:
        typeToConfirm !== undefined &&
        typed.trim().normalize() !== typeToConfirm.normalize() &&
        'The name does not match.',
    }),
    async onSubmit() {
      await onConfirm();
      dialog.onClose();
    },
  });
  return (
    <FormDialog {...dialog} form={form} submitLabel={confirmLabel} destructive={!harmless}>
      {children}
      {typeToConfirm !== undefined && (
        <TextField {...form.field('typed')} label="Type its name to confirm" autoComplete="off" />
      )}
    </FormDialog>
  );
}
