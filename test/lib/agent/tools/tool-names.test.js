const assert = require('node:assert/strict');
const { describedAs, toolNameOf } = require('#lib/agent/tools/tool-names');

describe("a tool's name", () => {
  it('stays readable where it can', () => {
    assert.deepEqual(['Turn on lamp', 'Tür öffnen', '3D print', 'getTime'].map(toolNameOf), [
      'turn_on_lamp',
      'tur_offnen',
      'tool_3d_print',
      'getTime',
    ]);
    assert.equal(describedAs('Tür öffnen', 'Opens it.'), 'Opens it.');
  });

  it('tells labels in any script apart, and its description gives the label', () => {
    const labels = [
      'Включить свет',
      'Выключить свет',
      '开灯',
      '关灯',
      'Свет on',
      'Вода on',
      '💡',
      '🔥',
      'я'.repeat(99),
    ];
    const names = labels.map(toolNameOf);
    assert.equal(new Set(names).size, labels.length);
    for (const name of names) assert.match(name, /^[a-z][\w-]{0,63}$/);
    assert.equal(describedAs('Включить свет', 'In the hall.'), 'Включить свет: In the hall.');
  });
});
