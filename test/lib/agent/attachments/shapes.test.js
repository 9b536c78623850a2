const assert = require('node:assert/strict');
const { mediaOf } = require('#lib/agent/attachments/media-type');
const { parseAttachments } = require('#lib/agent/attachments/parse-attachments');
const { parseMessage } = require('#lib/agent/attachments/parse-message');
const { parseFile } = require('#lib/memory/documents/read/parse-file');
const { dataUrl, HEIC, imagePart, MP4, OPUS, PNG, WAV } = require('#support/media-files');

const parse = (value) => parseAttachments('msg.attachments', value);
const LINK = 'https://files.example/file/bot12:TOKEN/voice.oga';
const TELEGRAM = { chatId: 1, messageId: 2, type: 'voice', content: 'AwACAgQAAxk', blob: true, weblink: LINK };

describe('the shapes of attachments', () => {
  const base64 = PNG.toString('base64');
  for (const [shape, value, filename] of [
    ['a Buffer', PNG, null],
    ['a Buffer that has been through JSON', PNG.toJSON(), null],
    ['a Uint8Array', new Uint8Array(PNG), null],
    ['a data URL', dataUrl('image/png', PNG), null],
    ['a received e-mail', { type: 'attachment', content: PNG, contentType: 'image/png', filename: 'a.png' }, 'a.png'],
    ['an e-mail to send', { content: base64, encoding: 'base64', filename: 'C:\\photos\\a.png' }, 'a.png'],
    ['an upload', { originalname: 'KÃ¼che.png', encoding: '7bit', mimetype: 'image/png', buffer: PNG }, 'Küche.png'],
    ['a content part', imagePart(), null],
    ['a file part', { type: 'file', file: { filename: 'a\n.png', file_data: base64 } }, 'a .png'],
  ]) {
    it(`takes ${shape}, alone or in a list`, () => {
      for (const found of [parse(value), parse([value])])
        assert.deepEqual(
          found.map((it) => [it.bytes, it.filename]),
          [[PNG, filename]],
        );
    });
  }

  it('takes text with a name as a file, and a data URL that is not base64', () => {
    assert.equal(String(parse({ content: 'Grüße', filename: 'a.txt' })[0].bytes), 'Grüße');
    assert.equal(String(parse('data:text/plain,Gr%C3%BC%C3%9Fe aus Köln')[0].bytes), 'Grüße aus Köln');
  });

  it("reads a mailed text in its part's charset, and a decoded page whatever charset it names", async () => {
    const headers = new Map([['content-type', { value: 'text/plain', params: { charset: 'windows-1252' } }]]);
    for (const value of [
      { content: Buffer.from('Größe', 'latin1'), contentType: 'text/plain', filename: 'a.txt', headers },
      { content: '<meta charset="iso-8859-1"><p>Größe', filename: 'a.html' },
    ]) {
      const [{ bytes, filename, contentType }] = parse(value);
      const { sections } = await parseFile({ name: filename, content: bytes, type: contentType });
      assert.equal(sections[0].text, 'Größe');
    }
  });

  it('refuses a URL in every shape, and does not repeat it', () => {
    const parts = [
      { type: 'image_url', image_url: { url: LINK } },
      { type: 'input_file', file_url: LINK },
    ];
    const isRefusal = ({ code, message }) =>
      code === 'invalid-input' && /not fetched/.test(message) && !/TOKEN/.test(message);
    for (const value of [LINK, { content: LINK }, { href: LINK }, TELEGRAM, ...parts])
      assert.throws(() => parse(value), isRefusal);
    for (const value of [TELEGRAM, parts]) assert.throws(() => parseMessage(value, null), isRefusal);
  });

  it('says what is wrong with any other value', () => {
    assert.throws(() => parse({ filename: 'a.png', path: '/tmp/a.png' }), /is a path, which is not opened/);
    assert.throws(() => parse([PNG, 'hello']), /msg\.attachments\[1\] is text, and no file/);
    assert.throws(() => parse({ content: '\ufffdPNG', contentType: 'image/png' }), /not base64/);
    assert.throws(() => parse({ type: 'file', file: { file_id: 'file-1' } }), /by its id/);
    assert.throws(() => parse([null]), /is no attachment/);
    assert.throws(() => parse(Array(11).fill(PNG)), { code: 'limit-exceeded' });
    assert.throws(() => parseMessage([imagePart(), { type: 'video_url' }], null), /\[1\] is not a content part/);
  });

  it('takes a file or content parts as the message, and any other value as text', () => {
    for (const value of [PNG, dataUrl('image/png', PNG), { content: PNG }, [PNG], [imagePart()]])
      assert.deepEqual(
        parseMessage(value, null).attachments.map(({ bytes }) => bytes),
        [PNG],
      );
    assert.equal(
      parseMessage([{ type: 'text', text: 'a' }, imagePart(), { type: 'text', text: 'b' }], null).text,
      'a\nb',
    );
    for (const value of [[], [1, 2], [{ type: 'file', name: 'a.txt' }], { content: 'Hello' }])
      assert.deepEqual(parseMessage(value, null), { text: JSON.stringify(value), attachments: [] });
    assert.deepEqual(parseMessage(Buffer.from('Grüße'), 'a.txt'), { text: 'Grüße', attachments: [] });
  });

  it('knows a file by its bytes, whatever it is called', async () => {
    const of = (bytes, contentType = null, filename = null) => mediaOf({ bytes, contentType, filename });
    assert.equal((await of(PNG, 'image/jpeg', 'a.jpg')).mediaType, 'image/png');
    assert.equal((await of(WAV, 'application/octet-stream')).extension, 'wav');
    assert.deepEqual(await of(OPUS), { kind: 'audio', mediaType: 'audio/ogg', extension: 'ogg' });
    assert.equal((await of(MP4, 'audio/mp4')).kind, 'audio');
    assert.equal((await of(Buffer.from('BMW 320d, service due'))).kind, 'document');
    await assert.rejects(of(MP4, null, 'film.mp4'), /"film.mp4" is a video/);
    await assert.rejects(of(HEIC), /image\/heic\). Convert it to PNG or JPEG/);
    await assert.rejects(of(Buffer.from('<html>Not found'), 'image/png'), /is not a PNG/);
  });
});
