import { useEventCallback } from '@fluentui/react-components';
import { useRef, useState } from 'react';
import { toFailure } from '../remote/failure';

export type FormErrors<Values> = Partial<Record<keyof Values, string | false>>;

interface FormOptions<Values> {
  initial: Values;
  /** A pure function. Its messages show on blur and on submit, and typing clears them. */
  validate?: (values: Values) => FormErrors<Values>;
  /** Called only with valid values. If it rejects, the form shows why and keeps what was typed. */
  onSubmit: (values: Values) => unknown;
  /** A refusal to show from the start, for a form that is reopened after one. */
  refusal?: unknown;
}

export interface FieldControl<Value> {
  name: string;
  value: Value;
  error: string | undefined;
  onChange: (value: Value) => void;
  onBlur: () => void;
}

export interface FormControl<Values = unknown> {
  values: Values;
  submitting: boolean;
  /** A refusal that belongs to no one field. */
  error: string | undefined;
  /** By the fields' names. The form shows any that no field on the screen does. */
  fieldErrors?: Partial<Record<string, string | false>>;
  submit: () => Promise<void>;
}

interface Form<Values> extends FormControl<Values> {
  /** How many submissions have been refused. */
  refusals: number;
  field: <Name extends keyof Values & string>(name: Name) => FieldControl<Values[Name]>;
}

interface Messages<Values> {
  fields: FormErrors<Values>;
  form?: string;
}

/** The API's field is a dotted path, such as `tags.0` or `data.minutes`. A form's has one name. */
function placeRefusal<Values extends object>(refusal: unknown, values: Values): Messages<Values> {
  const { field = '', message } = toFailure(refusal);
  const name = [field, ...field.split('.')].find((each) => Object.hasOwn(values, each));
  if (!name) return { fields: {}, form: message };
  return { fields: { [name]: message } as FormErrors<Values> };
}

/** A message shown during a press would push its target from under the pointer, and the click would be lost. */
function whenReleased(show: () => void): void {
  if (document.documentElement.matches(':active'))
    window.addEventListener('mouseup', show, { once: true, capture: true });
  else show();
}

export function useForm<Values extends object>(options: FormOptions<Values>): Form<Values> {
  const { initial, validate, onSubmit, refusal } = options;
  const [values, setValues] = useState(initial);
  const [messages, setMessages] = useState<Messages<Values>>(() =>
    refusal ? placeRefusal(refusal, initial) : { fields: {} },
  );
  const [submitting, setSubmitting] = useState(false);
  const [refusals, setRefusals] = useState(0);
  // State would let the second press of a double click through.
  const inFlight = useRef(false);

  function setMessage(name: keyof Values, message: string | undefined): void {
    setMessages((shown) => ({ ...shown, fields: { ...shown.fields, [name]: message } }));
  }

  const check = useEventCallback((name: keyof Values) => {
    const message = validate?.(values)[name];
    if (message) setMessage(name, message);
  });

  async function submit(): Promise<void> {
    if (inFlight.current) return;
    const fields = validate?.(values) ?? {};
    setMessages({ fields });
    if (Object.values(fields).some(Boolean)) return;
    inFlight.current = true;
    setSubmitting(true);
    try {
      await onSubmit(values);
    } catch (error) {
      setMessages(placeRefusal(error, values));
      setRefusals((count) => count + 1);
    } finally {
      inFlight.current = false;
      setSubmitting(false);
    }
  }

  return {
    values,
    submitting,
    refusals,
    error: messages.form,
    fieldErrors: messages.fields,
    submit,
    field: (name) => ({
      name,
      value: values[name],
      error: messages.fields[name] || undefined,
      onChange(value) {
        setValues((current) => ({ ...current, [name]: value }));
        setMessage(name, undefined);
      },
      onBlur: () => whenReleased(() => check(name)),
    }),
  };
}
