/** What the user does to the form that was rendered ahead, and its repetition on the live one. */

export interface EarlyInput {
  /** By the fields' names. */
  values: Record<string, string>;
  focus?: { control: string; start: number | null; end: number | null };
  /** The buttons and links that were pressed, in order. */
  pressed: string[];
}

/** A link that opens another tab needs no script. */
const PRESSABLE = 'button, a:not([target])';

/** The same in both forms, since the same components make them. */
function nameOf(control: Element): string {
  return control.getAttribute('name') ?? control.getAttribute('aria-label') ?? control.textContent;
}

function valuesIn(page: Element): EarlyInput['values'] {
  const fields = [...page.querySelectorAll('input')];
  return Object.fromEntries(fields.map((field) => [nameOf(field), field.value]));
}

/** Holds back every press and submission. The function that it gives says what has been done so far. */
export function recordInput(page: HTMLElement): () => EarlyInput {
  const submit = page.querySelector('button[type=submit]');
  let pressed: string[] = [];
  let valuesAtPress = '';

  function hold(event: Event, control: Element): void {
    event.preventDefault();
    pressed.push(nameOf(control));
    valuesAtPress = JSON.stringify(valuesIn(page));
    if (control === submit) control.setAttribute('aria-busy', 'true');
  }

  // A password manager may call `submit()`, which fires no event. With this method, that goes nowhere.
  for (const form of page.querySelectorAll('form')) form.method = 'dialog';
  page.addEventListener('submit', (event) => submit && hold(event, submit));
  page.addEventListener('click', (event) => {
    const control = (event.target as Element).closest(PRESSABLE);
    if (control && !event.ctrlKey && !event.metaKey && !event.shiftKey) hold(event, control);
  });
  // Otherwise a password that is being corrected would be sent half typed.
  page.addEventListener('input', () => {
    if (JSON.stringify(valuesIn(page)) === valuesAtPress) return;
    pressed = [];
    submit?.removeAttribute('aria-busy');
  });

  return () => {
    const focused = document.activeElement;
    const field = focused instanceof HTMLInputElement ? focused : undefined;
    // Its release will come over another element, and so make no click.
    const halfPressed = [...page.querySelectorAll(`:is(${PRESSABLE}):active`)];
    return {
      values: valuesIn(page),
      focus:
        focused && page.contains(focused)
          ? {
              control: nameOf(focused),
              start: field?.selectionStart ?? null,
              end: field?.selectionEnd ?? null,
            }
          : undefined,
      pressed: [...pressed, ...halfPressed.map(nameOf)],
    };
  };
}

export function repeatInput(page: HTMLElement, { values, focus, pressed }: EarlyInput): void {
  const find = (name: string): HTMLElement | undefined =>
    [...page.querySelectorAll<HTMLElement>('input, button, a')].find(
      (control) => nameOf(control) === name,
    );
  for (const [name, value] of Object.entries(values)) {
    const field = find(name);
    if (!field || !value) continue;
    // React wraps the element's own setter, and reports no change that came through it.
    Reflect.set(HTMLInputElement.prototype, 'value', value, field);
    field.dispatchEvent(new Event('input', { bubbles: true }));
  }
  if (focus) {
    const control = find(focus.control);
    control?.focus();
    if (control instanceof HTMLInputElement) control.setSelectionRange(focus.start, focus.end);
  }
  for (const name of pressed) find(name)?.click();
}
