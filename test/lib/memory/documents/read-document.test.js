const assert = require('node:assert/strict');
const { deflateSync } = require('node:zlib');
const { pdfOf, wordOf } = require('#harness/document-files');
const { parseFile } = require('#lib/memory/documents/read/parse-file');
const { linesOf, textOf } = require('#lib/memory/documents/read/pdf-lines');
const { readDocument, textOfDocument } = require('#lib/memory/documents/read/read-document');

const sectionsOf = async (name, content, type) =>
  (await parseFile({ name, content, type })).sections.map(({ heading, page, tableHeader, text }) =>
    [heading, page, tableHeader, text].filter((part) => part !== null),
  );
const refuses = (reading, message, code = 'invalid-input') => assert.rejects(reading, { code, message });
const TABLE = ['Part | Torque', 'Bolt | 12,5\nNut | 8'];

describe('reading a document', () => {
  it('follows the headings and tables of Markdown, and leaves code alone', async () => {
    const text = `---\ntitle: Pumps\n---\nPump\n====\nIntro\n\n## Service ##\n\`\`\`\n# no heading\n\`\`\`\n
| Part | Torque |\n|---|--:|\n| Bolt | 12,5 |\n| Nut | 8 |\n\n## Nothing here\n# Valve\nOpen it.`;
    assert.deepEqual(await sectionsOf('a.md', text), [
      ['title: Pumps'],
      ['Pump', 'Intro'],
      ['Pump > Service', '```\n# no heading\n```'],
      ['Pump > Service', ...TABLE],
      ['Pump > Nothing here', 'Nothing here'],
      ['Valve', 'Open it.'],
    ]);
    assert.deepEqual(await sectionsOf('a.txt', '# a comment\r\nkey=1'), [['# a comment\nkey=1']]);
  });

  it('takes from HTML what a reader sees, and repeats a cell that spans rows', async () => {
    const html = `<title>x</title><nav>Home</nav><script>go()</script><table><tr><td><h1>Pump</h1>
      <p># Fish &amp; <a href="http://a.example">chips</a></p><p hidden>No</p>
      <table><tr><th>Part<th>Size<tr><td rowspan=2>Bolt<td>M6<tr><td>M8</table></table>`;
    assert.deepEqual(await sectionsOf('a.html', html), [
      ['Pump', '# Fish & chips'],
      ['Pump', 'Part | Size', 'Bolt | M6\nBolt | M8'],
    ]);
  });

  it('reads Word by its content, whatever it is called', async () => {
    const rows = [
      ['Part', 'Torque'],
      ['Bolt', '12,5'],
      ['Nut', '8'],
    ];
    const word = await wordOf(['# 水泵', 'مضخة الماء', '## Service', rows]);
    assert.deepEqual(await sectionsOf('download', word), [
      ['水泵', 'مضخة الماء'],
      ['水泵 > Service', ...TABLE],
    ]);
  });

  const csv = {
    commas: 'Part,Torque\nBolt,"12,5"\nNut,8\n',
    'semicolons and decimal commas': 'Part;Torque\r\nBolt;12,5\r\nNut;8',
    'a byte order mark': Buffer.from('\ufeffPart,Torque\nBolt,"12,5"\nNut,8'),
    'tabs in UTF-16': Buffer.from('\ufeffPart\tTorque\nBolt\t12,5\nNut\t8', 'utf16le'),
    'empty rows and columns': '\n,,,\n,Part,Torque,\n\n,Bolt,"12,5",\n,,,\n,Nut,8,',
    "Excel's hint": 'sep=;\nPart;Torque\nBolt;12,5\nNut;8',
  };
  for (const [form, content] of Object.entries(csv)) {
    it(`reads CSV with ${form}`, async () => assert.deepEqual(await sectionsOf('a.csv', content), [TABLE]));
  }

  it('takes a title above the header of a CSV as its heading', async () => {
    assert.deepEqual(await sectionsOf('a.csv', 'Torques;\n\nPart;Torque\nBolt;12,5\nNut;8'), [['Torques', ...TABLE]]);
  });

  it('keeps the header of a CSV whose first cell is empty', async () => {
    assert.deepEqual(await sectionsOf('a.csv', ',Torque\nBolt,12\nNut,8'), [[' | Torque', 'Bolt | 12\nNut | 8']]);
  });

  it('reads a text with a stray NUL, but none that is full of them', async () => {
    assert.deepEqual(await sectionsOf('a.log', Buffer.from('The pump stopped.\0')), [['The pump stopped.']]);
    await refuses(sectionsOf('a.txt', Buffer.from('The pump', 'utf16le')), /UTF-16 with no byte order mark/);
  });

  it('decodes by a declared charset, and guesses none', async () => {
    const latin = Buffer.from('Größe', 'latin1');
    assert.deepEqual(await sectionsOf('a.txt', latin, 'text/plain; charset=windows-1252'), [['Größe']]);
    await refuses(sectionsOf('a.txt', latin), /"a.txt" is not UTF-8 text/);
    assert.deepEqual(await sectionsOf('a.txt', Buffer.from('BMW and MZ')), [['BMW and MZ']]);
  });

  describe('a PDF', () => {
    const cells = (y, ...texts) => texts.map((text, column) => ({ text, y, x: 60 + 150 * column }));
    const prose = (side, line) => `The ${side} column goes on in its own line ${line}`;

    it('has headings, pages and tables, and no running header or page number', async () => {
      const page = (number, ...lines) => [{ text: 'Pump manual', y: 40 }, ...lines, { text: `${number}`, y: 800 }];
      const pdf = pdfOf([
        page(1, { text: 'Service', size: 16, y: 110 }, 'Change the filter in every month of main-', 'tenance.'),
        page(
          2,
          ...cells(110, 'Part', 'Size', 'Torque'),
          ...cells(125, 'Bolt', 'M6', '12'),
          ...cells(140, 'Nut', '', '8'),
        ),
        page(3, { text: 'Then close the lid.', y: 110 }),
      ]);
      assert.deepEqual(await sectionsOf('a.pdf', pdf), [
        [1, 'Pump manual'],
        ['Service', 1, 'Change the filter in every month of maintenance.'],
        ['Service', 2, 'Part | Size | Torque', 'Bolt | M6 | 12\nNut |  | 8'],
        ['Service', 3, 'Then close the lid.'],
      ]);
    });

    it("carries a table's header to its next page", async () => {
      const rows = (...labels) => labels.flatMap((label, row) => cells(130 + 15 * row, label, `${row + 1}`));
      const pdf = pdfOf([[...cells(115, 'Part', 'Torque'), ...rows('Bolt', 'Nut')], rows('Pin', 'Rod', 'Cap')]);
      assert.deepEqual(await sectionsOf('a.pdf', pdf), [
        [1, 'Part | Torque', 'Bolt | 1\nNut | 2'],
        [2, 'Part | Torque', 'Pin | 1\nRod | 2\nCap | 3'],
      ]);
    });

    it('is read column by column, in whichever order it is drawn', async () => {
      const at = (side, line) => ({ text: prose(side, line), x: side === 'left' ? 60 : 320, y: 110 + 12 * line });
      const [lines, sides] = [
        [1, 2, 3],
        ['left', 'right'],
      ];
      const text = sides.map((side) => lines.map((line) => prose(side, line)).join(' ')).join('\n\n');
      const byColumn = sides.flatMap((side) => lines.map((line) => at(side, line)));
      for (const drawn of [byColumn, byColumn.toSorted((a, b) => a.y - b.y)])
        assert.deepEqual(await sectionsOf('a.pdf', pdfOf([drawn])), [[1, text]]);
    });

    it('says what to install if its text needs character maps', async () => {
      const font = `/Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Type /Font
        /Subtype /CIDFontType0 /BaseFont /STSong-Light /FontDescriptor << /FontName /STSong-Light /Flags 6 >>
        /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 0 >> >>]`;
      await refuses(sectionsOf('a.pdf', pdfOf([['l4lõ']], { font })), /npm install pdfjs-dist/);
    });

    it('has a table where one is set larger than the body', async () => {
      const rows = ['Part Torque', 'Bolt 12', 'Nut 8'].flatMap((row, at) => cells(200 + 20 * at, ...row.split(' ')));
      const pdf = pdfOf([[prose('only', 1), ...rows.map((cell) => ({ ...cell, size: 13 }))]]);
      assert.deepEqual((await sectionsOf('a.pdf', pdf))[1], [1, 'Part | Torque', 'Bolt | 12\nNut | 8']);
    });

    it('gives Arabic and Chinese as they were written, not as they were drawn', () => {
      const run = (text, x, width = 5) => ({ text, x, width, y: 100, size: 10 });
      const read = (runs) => linesOf(runs).map(textOf);
      // As a browser prints them: a shape at a time from the left, with the vowel sign apart.
      const shapes = [...'(\ufea1\ufee0\ufee3)'].map((shape, at) => run(shape, 5 * at));
      assert.deepEqual(read([...shapes, run(' \u0651', 14, 0), run('ماء', 30, 15)]), ['ماء (ملح)']);
      assert.deepEqual(read([run('GNU 编 译 系 统 和\u2f54泵 安装说明', 0, 200)]), ['GNU 编译系统和水泵 安装说明']);
    });

    it('warns if it does not say which letters its shapes are', async () => {
      const font = '/Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [120 /uniFFFD] >>';
      const { warnings } = await parseFile({ name: 'a.pdf', content: pdfOf([['Pxmp']], { font }) });
      assert.match(warnings.join(), /which letters 25% of its shapes stand for/);
    });

    it('names its pages that have no text', async () => {
      const { warnings } = await parseFile({ name: 'a.pdf', content: pdfOf([['One'], [], ['Three']]) });
      assert.match(warnings.join(), /no text on 1 of its 3 pages \(2\)/);
    });
  });

  it('names why it refuses a file', async () => {
    const office = Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(600)]);
    const encrypted = Buffer.concat([office, Buffer.from('EncryptedPackage', 'utf16le')]);
    await refuses(sectionsOf('a.pdf', pdfOf([[], []])), /has no text, as is usual for a scan/);
    await refuses(sectionsOf('a.pdf', pdfOf([['Secret']], { locked: true })), /"a.pdf" is encrypted/);
    await refuses(sectionsOf('a.docx', encrypted), /"a.docx" is encrypted/);
    await refuses(sectionsOf('a.doc', office), /old Office format/);
    await refuses(sectionsOf('a.txt', Buffer.from('GIF89a\0\0\0\0')), /cannot be read \(image\/gif\)/);
    await refuses(sectionsOf('a.xyz', Buffer.from('Words')), /cannot be read \(xyz\)/);
    await refuses(sectionsOf('a.pdf', Buffer.from('Not found')), /damaged, or is not what its name says/);
    await refuses(sectionsOf('a.pdf', pdfOf([['One']]).toString()), /Pass it as a Buffer/);
    await refuses(sectionsOf('a.csv', 'a,b\n"open,1\n2,3'), /not valid CSV.*quote/i);
    await refuses(sectionsOf('a.md', ' \n'), /has no text/);
  });

  it('refuses what is past a limit, and Word before it is parsed', async () => {
    const tooLong = 'a'.repeat(5_000_001);
    await refuses(readDocument({ name: 'a.txt', content: Buffer.alloc(26 * 2 ** 20) }), /25 MB/, 'limit-exceeded');
    await refuses(sectionsOf('a.txt', tooLong), /5,000,000 characters/, 'limit-exceeded');
    await refuses(sectionsOf('a.docx', await wordOf([tooLong])), /5,000,000 characters/, 'limit-exceeded');
  });

  describe('in a process of its own', () => {
    const good = { name: 'good.pdf', content: pdfOf([[{ text: 'Service', size: 16 }, 'Change the filter.']]) };

    it('ends a parser that takes too long, and reads the next file', async () => {
      const late = refuses(readDocument(good, { caps: { seconds: 0.01 } }), /not read within/, 'limit-exceeded');
      const pages = [];
      const document = await readDocument(good, { onPage: (...told) => pages.push(told) });
      assert.equal(textOfDocument(document), '[page 1]\n\n# Service\n\nChange the filter.');
      assert.deepEqual(pages, [[1, 1]]);
      await late;
    });

    it('ends a parser whose file unpacks to too much', async () => {
      const content = pdfOf([deflateSync(Buffer.alloc(120 * 2 ** 20, ' '), { level: 1 })]);
      const reading = readDocument({ name: 'big.pdf', content }, { caps: { megabytes: 160 } });
      await refuses(reading, /"big.pdf" needs more than 160 MB/, 'limit-exceeded');
    });

    it('stops waiting for a free parser with its signal', async () => {
      const ended = [];
      const others = [1, 2].map(() => readDocument(good).then(() => ended.push('other')));
      const stop = new AbortController();
      const waiting = readDocument(good, { signal: stop.signal }).catch(({ name }) => ended.push(name));
      stop.abort();
      await Promise.all([...others, waiting]);
      assert.deepEqual(ended, ['AbortError', 'other', 'other']);
    });

    it('stops with its signal', async () => {
      await assert.rejects(readDocument(good, { signal: AbortSignal.timeout(1) }), { name: 'TimeoutError' });
    });
  });
});
