const assert = require('node:assert/strict');
const { eventually } = require('#harness/eventually');
const { model } = require('#harness/http-flows');
const { runningServers } = require('#lib/mcp/client/running-servers');
const { mcpNode, scripted, useMcpServers } = require('#support/mcp-servers');
const { assertError, gate, useAgent } = require('#support/use-rig');

describe('a turn that a deploy stops while it reads its memory', () => {
  let rig;
  useAgent((started) => (rig = started));
  const serve = useMcpServers();

  it('does not warn that its MCP server is not running', async () => {
    const { url } = await serve(scripted({ look_up: { run: () => 'Found' } }));
    const flow = {
      agent: { mcpServers: ['mcp'] },
      memory: { rerankModel: 'reranker' },
      nodes: [mcpNode('mcp', { transport: 'http', url }), model(rig.server.url, { id: 'reranker' })],
    };
    await rig.reset(flow);
    for (const name of ['hives.txt', 'honey.txt']) await rig.act('documents.add', { name, content: `Bees: ${name}` });
    const [asked, held] = [gate(), gate()];
    rig.server.rerank(() => {
      asked.open();
      return held;
    });
    const answered = rig.send('Tell me about bees.');
    await asked;

    const logStart = rig.nodeRed.log().length;
    const deployed = rig.deploy(flow);
    await eventually(() => assert.equal(runningServers.size, 0));
    held.open();
    await deployed;
    assertError(await answered, 'interrupted');
    assert.doesNotMatch(rig.nodeRed.log().slice(logStart), /is not running/);
  });
});
