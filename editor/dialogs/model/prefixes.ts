import type { DialogForm } from '../form/dialog-form';

type Prefixes = [query: string, document: string];

const NONE: Prefixes = ['', ''];

/** What each family of embedding models was trained with. The first match counts. */
const FAMILIES: [RegExp, Prefixes][] = [
  [/rerank/, NONE],
  [/qwen3-embed|\be5\b.*instruct/, ['Instruct: Given a question, retrieve passages that answer it. Query:', '']],
  [/\be5\b/, ['query:', 'passage:']],
  [/nomic-embed-text/, ['search_query:', 'search_document:']],
  [/embeddinggemma/, ['task: search result | query:', 'title: none | text:']],
  [/arctic-embed(?:2|.*v2)/, ['query:', '']],
  [
    /arctic-embed|mxbai-embed-large|bge-(?:small|base|large)(?!-zh)/,
    ['Represent this sentence for searching relevant passages:', ''],
  ],
];

function prefixesFor(model: string): Prefixes {
  return FAMILIES.find(([family]) => family.test(model.toLowerCase()))?.[1] ?? NONE;
}

/** Follows the model's name as it changes, and leaves alone what the user wrote. */
export function proposePrefixes(form: DialogForm): void {
  let model = form.text('model');
  form.input('model').on('input change keyup', () => {
    const [before, after] = [prefixesFor(model), prefixesFor(form.text('model'))];
    model = form.text('model');
    if (before === after) return;
    for (const [index, name] of ['queryPrefix', 'documentPrefix'].entries()) {
      if (['', before[index]].includes(form.text(name))) form.input(name).val(after[index]!);
    }
    if (after !== NONE) form.part('embedding').prop('open', true);
  });
}
