import { stripVTControlCharacters } from 'node:util';
import { LIMITS } from '../../../common/limits';
import { headOf } from '../../../common/text';
import type { Section } from './document-types';
import { tooMuchText } from './refusals';

/** A longer line is a paragraph in a heading's clothes. */
const HEADING_CHARS = 200;
const PATH_CHARS = 300;
const CELL_SEPARATOR = ' | ';

function clean(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[^\P{Cc}\n\t]|[\u00ad\ufeff\uffff]/gu, '')
    .toWellFormed();
}

function oneLine(text: string): string {
  return clean(text.replace(/\s+/g, ' ')).trim();
}

/** Every format's reader tells this what it meets, in order, and it makes the sections. */
export class Outline {
  page: number | null = null;
  private readonly sections: Section[] = [];
  private readonly headings: { level: number; text: string }[] = [];
  private path: string | null = null;
  private isHeadingBare = false;
  private chars = 0;

  constructor(private readonly name: string) {}

  heading(level: number, title: string): void {
    const text = oneLine(title);
    if (!text || text.length > HEADING_CHARS) return this.paragraph(text);
    if (level <= (this.headings.at(-1)?.level ?? 0)) this.keepBareHeading();
    this.count(text);
    while ((this.headings.at(-1)?.level ?? 0) >= level) this.headings.pop();
    this.headings.push({ level, text });
    const titles = this.headings.map((heading) => heading.text);
    while (titles.length > 1 && titles.join(' > ').length > PATH_CHARS) titles.shift();
    this.path = headOf(titles.join(' > '), PATH_CHARS);
    this.isHeadingBare = true;
  }

  paragraph(words: string): void {
    const text = clean(words).trim();
    if (!text) return;
    this.count(text);
    this.append(null, text, '\n\n');
  }

  /** Its first row is the header. */
  table(cells: string[][]): void {
    const [header, ...rows] = cells
      .map((row) => row.map(oneLine))
      .filter((row) => row.some(Boolean))
      .map((row) => row.join(CELL_SEPARATOR));
    if (header === undefined || rows.length === 0) return this.paragraph(header ?? '');
    const text = rows.join('\n');
    this.count(header + text);
    this.append(header, text, '\n');
  }

  finish(): Section[] {
    this.keepBareHeading();
    return this.sections;
  }

  /** A heading with nothing under it would otherwise be in no section. */
  private keepBareHeading(): void {
    if (this.isHeadingBare) this.append(null, this.headings.at(-1)?.text ?? '', '\n\n');
  }

  private append(tableHeader: string | null, text: string, separator: string): void {
    const { path: heading, page } = this;
    const last = this.sections.at(-1);
    const continues = last?.heading === heading && last.page === page && last.tableHeader === tableHeader;
    if (continues) last.text += separator + text;
    else this.sections.push({ heading, page, tableHeader, text });
    this.isHeadingBare = false;
  }

  private count(text: string): void {
    this.chars += text.length;
    if (this.chars > LIMITS.documentChars) throw tooMuchText(this.name);
  }
}
