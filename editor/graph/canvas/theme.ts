export interface Theme {
  background: string;
  text: string;
  quietText: string;
  line: string;
  selection: string;
  font: string;
}

/** A canvas cannot use CSS variables, so it reads the editor's own. */
export function readTheme(element: Element): Theme {
  const style = getComputedStyle(element);
  const variable = (name: string): string => style.getPropertyValue(`--red-ui-${name}`).trim();
  return {
    background: variable('secondary-background'),
    text: variable('primary-text-color'),
    quietText: variable('secondary-text-color'),
    line: variable('link-color'),
    selection: variable('node-selected-color'),
    font: style.fontFamily,
  };
}

/** Node-RED 5 switches theme by a class on the root element. Returns a function that stops watching. */
export function watchTheme(onChange: () => void): () => void {
  const observer = new MutationObserver(onChange);
  observer.observe(document.documentElement, { attributeFilter: ['class'] });
  return () => observer.disconnect();
}
