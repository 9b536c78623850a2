const PIECES = [
  ...[
    'a',
    ' ',
    '\n',
    '\r\n',
    '"',
    '\\',
    '\\u',
    '},',
    '\0',
    '\u2028',
    '\ufeff',
    '\uffff',
    '\uffff0041',
    '\ud800',
    '\udfff',
  ],
  ...['\u0301\u0323', '\u200d', '\u202e', 'İ', 'ß', '한', '漢', 'ﷺ', '🫖', '👩‍👩‍👧', '__proto__'],
  ...['sk-', 'eyJ', '://', ':', '@', '-----', '-----BEGIN PRIVATE KEY-----', 'SG.', '1234567890'],
];

/** Whole numbers below a bound, the same for a seed. */
function seeded(seed) {
  let state = seed;
  return (bound) => (state = (state * 48_271) % 2_147_483_647) % bound;
}

function hostileText(random, pieces) {
  return Array.from({ length: 1 + random(pieces) }, () => PIECES[random(PIECES.length)]).join('');
}

function hostileJson(random, depth = 3) {
  const children = () => Array.from({ length: random(4) }, () => hostileJson(random, depth - 1));
  const makers = [
    () => hostileText(random, 12),
    () => [null, true, 1e21, -0.5][random(4)],
    children,
    () => Object.fromEntries(children().map((child) => [hostileText(random, 2), child])),
  ];
  return makers[random(depth > 0 ? 4 : 2)]();
}

module.exports = { hostileJson, hostileText, seeded };
