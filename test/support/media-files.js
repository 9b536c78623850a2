/** One red pixel. */
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
  'base64',
);

/** These have a true beginning and nothing to play or show. */
const starting = (head) => Buffer.concat([Buffer.from(head, 'latin1'), Buffer.alloc(64, 0x80)]);
const WAV = starting('RIFF\x64\0\0\0WAVEfmt ');
const OPUS = starting(`OggS${'\0'.repeat(24)}OpusHead`);
const MP4 = starting('\0\0\0\x18ftypisom\0\0\0\0');
const HEIC = starting('\0\0\0\x18ftypheic\0\0\0\0');

const dataUrl = (type, bytes) => `data:${type};base64,${bytes.toString('base64')}`;
const imagePart = (bytes = PNG) => ({ type: 'image_url', image_url: { url: dataUrl('image/png', bytes) } });

module.exports = { dataUrl, HEIC, imagePart, MP4, OPUS, PNG, WAV };
