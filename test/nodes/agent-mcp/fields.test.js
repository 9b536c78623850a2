const assert = require('node:assert/strict');
const { isSameAddress, parseArguments, parseEnvironment, parseToolNames } = require('#nodes/agent-mcp/fields');

describe("an MCP server's fields", () => {
  it('take arguments as words, as JSON or as a list, and give no character a meaning but quotes', () => {
    const wanted = ['-y', 'C:\\My files', '$HOME;x', '--name=a b', ''];
    for (const saved of [wanted, JSON.stringify(wanted), ` -y "C:\\My files"\n$HOME;x --name='a b' ""`])
      assert.deepEqual(parseArguments(saved), wanted);
    assert.deepEqual(parseArguments(undefined), []);
    for (const saved of ['"open', "it's", '["a",]', [{}]]) assert.equal(parseArguments(saved), undefined);
  });

  it('take tool names with commas, or as a list', () => {
    for (const saved of ['a, b,,a', ['a', 'b'], '["a", "b"]']) assert.deepEqual(parseToolNames(saved), ['a', 'b']);
  });

  it('take the environment as lines or as JSON, and refuse a line that is neither', () => {
    const wanted = { KEY: 'a#b=c', PORT: '80' };
    for (const text of ['export KEY="a#b=c"\r\n\r\n# note\r\nPORT = 80', '{ "KEY": "a#b=c", "PORT": 80 }'])
      assert.deepEqual(parseEnvironment(text), wanted);
    for (const text of ['KEY: a', '{ KEY: 1 }', '{ "env": {} }']) assert.equal(parseEnvironment(text), undefined);
  });

  it('tell addresses apart by scheme, host, port and path', () => {
    assert.ok(isSameAddress('https://Host:443/mcp/', ' https://host/mcp?v=2'));
    for (const other of ['http://host/mcp', 'https://host:8/mcp', 'https://host.example/mcp', 'https://host/b', ''])
      assert.equal(isSameAddress('https://host/mcp', other), false);
  });
});
