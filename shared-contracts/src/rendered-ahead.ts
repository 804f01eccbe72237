/**
 * Markup that a build has rendered, which the shell shows before its scripts arrive. A build knows
 * nothing of a deployment, so it renders each case, and leaves blanks such as `{{social_providers.0.label}}`.
 * Conditions and blanks are dotted paths, which for a remote lead into the console's configuration.
 */
export interface RenderedAhead {
  css: string;
  /** The first whose conditions all hold is shown. If there is none, nothing is. */
  cases: { when: Conditions; html: string }[];
}

export type Conditions = Record<string, string | number | boolean>;

/** What a build is given to render. */
export interface CaseToRender<Element> {
  when: Conditions;
  element: Element;
}
