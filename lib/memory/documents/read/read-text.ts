import type { Outline } from './outline';

const LINE_END = /\r\n|[\n\r\f]/;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const HASHES = /^ {0,3}(#{1,6})[ \t]/;
const UNDERLINE = /^ {0,3}(?:(={3,})|-{3,})$/;
const FRONT_MATTER_END = /^(?:---|\.\.\.)$/;

function isTableRule(line: string | undefined): boolean {
  return line !== undefined && line.includes('|') && line.includes('-') && /^[\s|:-]+$/.test(line);
}

function cellsOf(row: string): string[] {
  const inner = row.trim().replace(/^\||(?<!\\)\|$/g, '');
  return inner.split(/(?<!\\)\|/).map((cell) => cell.replaceAll('\\|', '|'));
}

/** Where the run of lines ends that begins at `start`. */
function endOf(lines: string[], start: number, isPart: (line: string) => boolean): number {
  let end = start;
  while (end < lines.length && isPart(lines[end] ?? '')) end += 1;
  return end;
}

/** The text stays as it was written. In plain text, only an underlined line is a heading. */
export function readText(source: string, outline: Outline, isMarkdown: boolean): void {
  const lines = source.split(LINE_END).map((line) => line.trimEnd());
  let paragraph: string[] = [];
  const flush = (): void => {
    outline.paragraph(paragraph.join('\n'));
    paragraph = [];
  };
  for (let at = 0; at < lines.length; at += 1) {
    const line = lines[at] ?? '';
    const fence = isMarkdown ? FENCE.exec(line)?.[1] : undefined;
    const hashes = isMarkdown ? HASHES.exec(line) : null;
    const underline = UNDERLINE.exec(line);
    if (isMarkdown && at === 0 && line === '---') {
      const end = endOf(lines, 1, (next) => next !== '' && !FRONT_MATTER_END.test(next));
      outline.paragraph(lines.slice(1, end).join('\n'));
      at = end;
    } else if (fence) {
      const end = endOf(lines, at + 1, (next) => !next.trimStart().startsWith(fence));
      paragraph.push(lines.slice(at, end + 1).join('\n'));
      at = end;
    } else if (hashes) {
      flush();
      outline.heading(hashes[1]?.length ?? 1, line.slice(hashes[0].length).replace(/ #{1,6}$/, ''));
    } else if (underline && paragraph.length === 1) {
      outline.heading(underline[1] ? 1 : 2, paragraph.pop() ?? '');
    } else if (isMarkdown && line.includes('|') && isTableRule(lines[at + 1])) {
      flush();
      const end = endOf(lines, at + 2, (next) => next.includes('|'));
      outline.table([line, ...lines.slice(at + 2, end)].map(cellsOf));
      at = end - 1;
    } else if (line && !underline) paragraph.push(line);
    else flush();
  }
  flush();
}
