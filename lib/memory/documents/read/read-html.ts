import { convert, type DomNode, type FormatCallback, type SelectorDefinition } from 'html-to-text';
import type { Outline } from './outline';

/** Stands in the converted text for a heading or a table, with its number. No page's text has it. */
const MARK = '\ufdd0';
const MAX_SPAN = 100;
const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];
const SKIPPED = ['head', 'title', 'script', 'style', 'template', 'noscript', 'svg', 'nav', 'button', 'img', 'hr'];
const BREAKING = new Set(['p', 'div', 'br', 'li', 'dt', 'dd', 'pre']);

function childrenOf(node: DomNode, names: string[]): DomNode[] {
  return (node.children ?? []).filter(({ name }) => names.includes(name ?? ''));
}

function textIn(node: DomNode): string {
  if (node.type === 'text') return node.data ?? '';
  if (SKIPPED.includes(node.name ?? '')) return '';
  const text = (node.children ?? []).map(textIn).join('');
  return BREAKING.has(node.name ?? '') ? ` ${text} ` : text;
}

function holds(node: DomNode, names: string[]): boolean {
  return (node.children ?? []).some((child) => names.includes(child.name ?? '') || holds(child, names));
}

function rowsOf(table: DomNode): DomNode[][] {
  return childrenOf(table, ['thead', 'tbody', 'tfoot', 'tr'])
    .flatMap((part) => (part.name === 'tr' ? [part] : childrenOf(part, ['tr'])))
    .map((row) => childrenOf(row, ['td', 'th']));
}

/** A cell that spans rows is repeated in each, so that every row can be read alone. */
function gridOf(rows: DomNode[][]): string[][] {
  const grid: string[][] = rows.map(() => []);
  for (const [top, cells] of rows.entries()) {
    let column = 0;
    for (const cell of cells) {
      const spanOf = (name: string): number => Math.min(Math.max(parseInt(cell.attribs?.[name]) || 1, 1), MAX_SPAN);
      while (grid[top]?.[column] !== undefined) column += 1;
      const [text, width] = [textIn(cell), spanOf('colspan')];
      for (const row of grid.slice(top, top + spanOf('rowspan')))
        for (let offset = 0; offset < width; offset += 1) row[column + offset] = offset === 0 ? text : '';
    }
  }
  return grid.map((row) => Array.from(row, (cell) => cell ?? ''));
}

export function readHtml(html: string, outline: Outline): void {
  const marked: (() => void)[] = [];
  const mark = (builder: Parameters<FormatCallback>[2], tell: () => void): void => {
    builder.openBlock({ leadingLineBreaks: 2 });
    builder.addInline(`${MARK}${marked.push(tell) - 1}${MARK}`);
    builder.closeBlock({ trailingLineBreaks: 2 });
  };
  const formatters: Record<string, FormatCallback> = {
    title: (node, _walk, builder) =>
      mark(builder, () => outline.heading(Number(node.name?.[1]), textIn(node).replace(/[¶#]\s{0,9}$/, ''))),
    grid(node, walk, builder) {
      const rows = rowsOf(node);
      const isLayout = rows.length < 2 || rows.every(({ length }) => length < 2) || holds(node, ['table', ...HEADINGS]);
      if (isLayout) return walk(node.children, builder);
      walk(childrenOf(node, ['caption']), builder);
      mark(builder, () => outline.table(gridOf(rows)));
    },
  };
  const formatted = (format: string, selectors: string[]): SelectorDefinition[] =>
    selectors.map((selector) => ({ selector, format }));
  const text = convert(html, {
    wordwrap: false,
    limits: { maxInputLength: undefined },
    formatters,
    selectors: [
      ...formatted('skip', [...SKIPPED, '[hidden]', '[role=navigation]']),
      ...formatted('title', HEADINGS),
      ...formatted('grid', ['table']),
      ...formatted('inline', ['a']),
      ...formatted('paragraph', ['blockquote', 'caption', 'figcaption', 'dl']),
      ...formatted('block', ['tr', 'td', 'th', 'dt', 'dd', 'summary']),
    ],
  });
  for (const [index, part] of text.split(MARK).entries()) {
    if (index % 2 === 1) marked[Number(part)]?.();
    else for (const paragraph of part.split(/\n{2,}/)) outline.paragraph(paragraph);
  }
}
