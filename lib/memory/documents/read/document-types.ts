export const DOCUMENT_TYPES = ['text', 'markdown', 'html', 'pdf', 'docx', 'csv'] as const;

export type DocumentType = (typeof DOCUMENT_TYPES)[number];

export interface DocumentFile {
  name: string;
  content: Uint8Array | string;
  /** A media type or an extension. Without it, the name and the content tell. */
  type?: string | null;
  /** Whether keys and tokens in its text are masked. */
  redactSecrets?: boolean;
}

/** Text under one heading and on one page: paragraphs with an empty line between, or a table's rows, one a line. */
export interface Section {
  /** With the headings above it, as in "Service > Filters". */
  heading: string | null;
  page: number | null;
  /** Set for a table. */
  tableHeader: string | null;
  text: string;
}

export interface ReadDocument {
  type: DocumentType;
  pages: number | null;
  sections: Section[];
  /** What could not be read of a file that is otherwise of use. */
  warnings: string[];
}

const LABELS: Record<DocumentType, string[]> = {
  text: ['txt', 'text', 'log', 'rst', 'adoc', 'json', 'yaml', 'yml', 'text/plain', 'application/json'],
  markdown: ['md', 'markdown', 'mdx', 'text/markdown', 'text/x-markdown'],
  html: ['html', 'htm', 'xhtml', 'text/html', 'application/xhtml+xml'],
  pdf: ['pdf', 'application/pdf'],
  docx: ['docx', 'word', 'application/vnd.openxmlformats-officedocument.wordprocessingml.document'],
  csv: ['csv', 'tsv', 'text/csv', 'application/csv', 'text/tab-separated-values'],
};

function typeLabelled(label: string): DocumentType | null {
  const plain = (label.split(';')[0] ?? '').trim().toLowerCase().replace(/^\./, '');
  return DOCUMENT_TYPES.find((type) => LABELS[type].includes(plain)) ?? null;
}

export function extensionOf(name: string): string | null {
  return /[^./\\]\.([a-z][a-z\d]{0,7})$/i.exec(name)?.[1] ?? null;
}

/** What the file's type or name claims. Servers and mail programs call much "text/plain", so the name may say more. */
export function claimedType({ name, type }: Pick<DocumentFile, 'name' | 'type'>): DocumentType | null {
  const [given, named] = [typeLabelled(type ?? ''), typeLabelled(extensionOf(name) ?? '')];
  return type?.startsWith('text/plain') ? (named ?? given) : (given ?? named);
}
