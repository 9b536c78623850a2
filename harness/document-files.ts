// Writes small PDF and Word files, for tests and benchmarks.
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import JSZip from 'jszip';

/** `y` is from the top of an A4 page. Without one, the text goes on the next line. Only Latin-1 is drawn. */
export interface DrawnText {
  text: string;
  x?: number;
  y?: number;
  size?: number;
}

const HELVETICA = '/Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding';
const PAGE = { width: 595, height: 842, margin: 60, top: 110 };

function drawing(texts: (string | DrawnText)[]): Buffer {
  let last = PAGE.top;
  const commands = texts.map((given) => {
    const {
      text,
      x = PAGE.margin,
      size = 10,
      y = last + size * 1.2,
    } = typeof given === 'string' ? { text: given } : given;
    last = y;
    return `BT /F ${size} Tf ${x} ${PAGE.height - y} Td (${text.replace(/[()\\]/g, '\\$&')}) Tj ET`;
  });
  return deflateSync(Buffer.from(commands.join('\n'), 'latin1'));
}

/** A page is its lines, or a content stream that is deflated already. `locked` asks for a password that nobody has. */
export function pdfOf(pages: ((string | DrawnText)[] | Buffer)[], { locked = false, font = HELVETICA } = {}): Buffer {
  const kids = pages.map((_, index) => `${4 + 2 * index} 0 R`).join(' ');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Kids [${kids}] /Count ${pages.length} /MediaBox [0 0 ${PAGE.width} ${PAGE.height}] >>`,
    `<< /Type /Font ${font} >>`,
    ...pages.flatMap((page, index) => {
      const stream = (Buffer.isBuffer(page) ? page : drawing(page)).toString('latin1');
      return [
        `<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * index} 0 R >>`,
        `<< /Filter /FlateDecode /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  const entries = objects.map((object, index) => {
    const offset = String(file.length).padStart(10, '0');
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${offset} 00000 n \n`;
  });
  const key = `<${createHash('sha256').update('key').digest('hex')}>`;
  const lock = locked ? `/ID [${key} ${key}] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>` : '';
  const size = objects.length + 1;
  const end = `trailer\n<< /Size ${size} /Root 1 0 R ${lock} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(`${file}xref\n0 ${size}\n0000000000 65535 f \n${entries.join('')}${end}`, 'latin1');
}

function paragraphOf(line: string): string {
  const [, hashes, text = ''] = /^(?:(#+) )?(.*)$/s.exec(line) ?? [];
  const style = hashes ? `<w:pPr><w:pStyle w:val="Heading${hashes.length}"/></w:pPr>` : '';
  return `<w:p>${style}<w:r><w:t>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</w:t></w:r></w:p>`;
}

/** A block is a paragraph, a heading that starts with "# ", or a table's rows. */
export function wordOf(blocks: (string | string[][])[]): Promise<Buffer> {
  const rowOf = (cells: string[]): string =>
    `<w:tr>${cells.map((cell) => `<w:tc>${paragraphOf(cell)}</w:tc>`).join('')}</w:tr>`;
  const body = blocks.map((block) =>
    typeof block === 'string' ? paragraphOf(block) : `<w:tbl>${block.map(rowOf).join('')}</w:tbl>`,
  );
  const type = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml';
  return new JSZip()
    .file(
      '[Content_Types].xml',
      `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Override PartName="/word/document.xml" ContentType="${type}"/></Types>`,
    )
    .file(
      'word/document.xml',
      `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body.join('')}</w:body></w:document>`,
    )
    .generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}
