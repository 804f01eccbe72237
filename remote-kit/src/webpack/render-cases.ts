/** Runs during a build, bundled with the components that it renders. */
import { createDOMRenderer, RendererProvider, renderToStyleElements } from '@griffel/react';
import type { CaseToRender, RenderedAhead } from '@redoubt/shared-contracts/rendered-ahead';
import { createElement, type ReactElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { MemoryRouter } from 'react-router-dom';
import { ServerStyleSheet } from 'styled-components';

/** Fluent's provider adds an element for its theme, and React a hint for each image. */
const ADDED_TAGS = /<style[^>]*>.*?<\/style>|<link[^>]*>/gs;

export function renderCases(cases: CaseToRender<ReactElement>[]): RenderedAhead {
  const renderer = createDOMRenderer();
  const sheet = new ServerStyleSheet();
  const rendered = cases.map(({ when, element }) => {
    const children = createElement(MemoryRouter, null, element);
    const page = sheet.collectStyles(createElement(RendererProvider, { renderer, children }));
    const html = renderToStaticMarkup(page).replace(ADDED_TAGS, '');
    const [styled] = /<[^>]+ style="[^>]*>/.exec(html) ?? [];
    if (styled)
      throw new Error(`The content security policy refuses a style attribute in markup: ${styled}`);
    return { when, html };
  });
  const tags = renderToStaticMarkup(renderToStyleElements(renderer)) + sheet.getStyleTags();
  return { css: tags.replace(/<\/?style[^>]*>/g, ''), cases: rendered };
}
