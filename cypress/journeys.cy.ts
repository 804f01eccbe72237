import '@testing-library/cypress/add-commands';
import { journeys } from './journeys';
import { substitute, type Step, type Target } from './journeys/steps';

function find(target: Target) {
  const scope = target.within ? find(target.within) : cy.root();
  if ('role' in target) return scope.findByRole(target.role, { name: target.name });
  return 'label' in target ? scope.findByLabelText(target.label) : scope.findByText(target.text);
}

function play(step: Step, remembered: Record<string, string>) {
  const text = (template: string) => substitute(template, remembered);
  if ('visit' in step) return cy.visit(text(step.visit));
  if ('click' in step) return find(step.click).click();
  if ('fill' in step) {
    // Cypress fails if a field is replaced between its commands, as the sign-in form's are once.
    find(step.fill);
    cy.get('[data-ahead]').should('not.exist');
    return find(step.fill).clear().type(text(step.with), { parseSpecialCharSequences: false });
  }
  if ('choose' in step) return find(step.choose).select(step.option);
  if ('gone' in step) return find(step.gone).should('not.exist');
  if ('arriveAt' in step) return cy.location('pathname').should('equal', step.arriveAt);
  if ('remember' in step)
    return find(step.remember).then((element) => void (remembered[step.as] = element.text()));
  if ('task' in step) {
    return cy.task(step.task, text(step.with ?? '')).then((result) => {
      if (step.as) remembered[step.as] = String(result);
    });
  }
  const seen = find(step.see).should('be.visible');
  if (step.containing instanceof RegExp)
    return seen.invoke('text').should('match', step.containing);
  return seen.should('contain.text', text(step.containing ?? ''));
}

describe('journeys', () => {
  // Cypress starts a test again at its first visit to an origin, so each begins from nothing.
  beforeEach(() => cy.task('reset'));
  after(() => cy.task('reset'));

  it('plays them in order, on one console', () => {
    const remembered = {};
    for (const { name, steps } of journeys) {
      cy.log(name);
      // Deferred, because a step's text may need what an earlier step remembers.
      for (const step of steps) cy.then(() => void play(step, remembered));
    }
  });
});
