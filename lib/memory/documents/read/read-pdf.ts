import { getDocumentProxy } from 'unpdf';
import { formatCount, LIMITS } from '../../../common/limits';
import type { Outline } from './outline';
import { characterMaps, MAPS_REMEDY } from './pdf-character-maps';
import { unnamedGlyphs } from './pdf-glyphs';
import { tellPages } from './pdf-layout';
import { linesOf, type Run, textOf, usualSize } from './pdf-lines';
import { type Page, withoutRunningLines } from './pdf-margins';
import { encrypted, tooMuchText, unreadable } from './refusals';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

const LISTED_PAGES = 10;
/** Of all characters. Bullets and the signs in formulas often have no letter either. */
const NOTEWORTHY_LOSS = 0.02;

async function open(name: string, bytes: Uint8Array, maps: object): Promise<Pdf> {
  try {
    return await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, isEvalSupported: false, ...maps });
  } catch (error) {
    throw (error as Error).name === 'PasswordException' ? encrypted(name) : error;
  }
}

async function readPage(pdf: Pdf, number: number): Promise<Page> {
  const page = await pdf.getPage(number);
  const viewport = page.getViewport({ scale: 1 });
  const { items } = await page.getTextContent();
  page.cleanup();
  const runs = items.flatMap((item): Run[] => {
    if (!('str' in item) || !item.str.trim()) return [];
    const [, , skew = 0, height = 0, left = 0, bottom = 0] = item.transform as number[];
    const [x = 0, y = 0] = viewport.convertToViewportPoint(left, bottom) as number[];
    return [{ text: item.str, x, y, width: item.width, size: Math.round(Math.hypot(skew, height) * 2) / 2 || 1 }];
  });
  return { height: viewport.height, lines: linesOf(runs) };
}

function blankPagesIn(pages: Page[]): string | undefined {
  const blank = pages.flatMap(({ lines }, index) => (lines.length === 0 ? [index + 1] : []));
  // A cover is often a picture.
  if (!blank.some((page) => page > 1 || pages.length < LISTED_PAGES)) return undefined;
  const listed = blank.slice(0, LISTED_PAGES).join(', ') + (blank.length > LISTED_PAGES ? ', …' : '');
  return `has no text on ${formatCount(blank.length)} of its ${formatCount(pages.length)} pages (${listed}). If they are scans, run text recognition (OCR) on it.`;
}

function lostLettersIn(text: string): string | undefined {
  const share = unnamedGlyphs(text) / text.length;
  if (share < NOTEWORTHY_LOSS) return undefined;
  return `does not say which letters ${Math.round(share * 100)}% of its shapes stand for, so they are missing from its text. Use the file that it was made from, or run text recognition (OCR) on it.`;
}

export async function readPdf(
  name: string,
  bytes: Uint8Array,
  outline: Outline,
  onPage: (page: number, pages: number) => void,
): Promise<{ pages: number; warnings: string[] }> {
  let lacksMaps = false;
  const pdf = await open(
    name,
    bytes,
    characterMaps(() => (lacksMaps = true)),
  );
  const pages: Page[] = [];
  for (let chars = 0; pages.length < pdf.numPages;) {
    const page = await readPage(pdf, pages.length + 1);
    chars += page.lines.reduce((sum, line) => sum + textOf(line).length, 0);
    if (chars > LIMITS.documentChars) throw tooMuchText(name);
    onPage(pages.push(page), pdf.numPages);
  }
  if (lacksMaps) throw unreadable(name, MAPS_REMEDY);
  if (pages.every(({ lines }) => lines.length === 0))
    throw unreadable(name, 'has no text, as is usual for a scan. Run text recognition (OCR) on it first.');
  const texts = pages.flatMap(({ lines }) => lines.map((line) => ({ size: line.size, text: textOf(line) })));
  const bodySize = usualSize(texts);
  tellPages(withoutRunningLines(pages, bodySize), bodySize, outline);
  const flaws = [blankPagesIn(pages), lostLettersIn(texts.map(({ text }) => text).join(''))];
  return { pages: pages.length, warnings: flaws.flatMap((flaw) => (flaw ? `"${name}" ${flaw}` : [])) };
}
