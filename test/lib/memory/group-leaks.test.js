const assert = require('node:assert/strict');
const fc = require('fast-check');
const { action, agent, exposed, memory, model } = require('#harness/http-flows');
const { messageIn } = require('#support/graph-helpers');
const { storedText } = require('#support/stored-text');
const { call } = require('#support/tool-helpers');
const { isExtraction, useAgent } = require('#support/use-rig');

const USERS = ['ann', 'bob', '7'];
// One has the id of a user.
const GROUP_IDS = ['-100123', '7', 'work'];
const GROUPS = { groupId: 'groupId', groupIdType: 'msg', groups: 'groups', groupsType: 'msg' };
const REMEMBERS = {
  persistentMemoryEnabled: true,
  recallEnabled: true,
  graphTool: true,
  tracePrompts: true,
  contextSize: 2,
};

const BLOCK = /<(?!context>)(\w+)>([^]*?)<\/\1>/g;

const step = fc.record({
  userId: fc.constantFrom(...USERS),
  groupId: fc.option(fc.constantFrom(...GROUP_IDS), { freq: 2 }),
  groups: fc.subarray(GROUP_IDS),
  deed: fc.constantFrom('talk', 'talk', 'delegate', 'peer', 'listen', 'document', 'context'),
  forGroup: fc.boolean(),
});
const world = fc.record({
  context: fc.constantFrom('summary', 'lastn'),
  graphScope: fc.constantFrom('auto', 'session'),
  permission: fc.constantFrom('read', 'write'),
  peerScope: fc.constantFrom('user', 'session'),
  steps: fc.array(step, { minLength: 16, maxLength: 16 }),
  forgotten: fc.constantFrom(...USERS),
});

/**
 * Step 7 says "zebram07q", and what is learnt from it as a wish holds "zebraw07q". The random ids of a graph would
 * spell a shorter marker now and then.
 */
const markerOf = (index) => `zebram${String(index).padStart(2, '0')}q`;
const markersIn = (text) => [...new Set(text.toLowerCase().match(/zebra[mw]\d\dq/g))];
const stepOf = (marker, steps) => steps[Number(marker.slice(-3, -1))];

/** The table of who may read what, written apart from the product's. */
function mayRead(reader, marker, steps) {
  const said = stepOf(marker, steps);
  if (marker.startsWith('zebraw') && said.userId !== reader.userId) return false;
  if (reader.groupId !== null) return said.groupId === reader.groupId;
  return said.groupId === null ? said.userId === reader.userId : reader.groups.includes(said.groupId);
}

function extraction(request) {
  const [evidence] = markersIn(messageIn(request));
  return {
    relationships: [{ evidence, source: 'user', type: 'keeps', target: `garden ${evidence}` }],
    entities: [{ evidence, name: 'garden', type: 'place', properties: [{ key: evidence, value: evidence }] }],
    notes: [
      { evidence, kind: 'event', text: `The garden was dug ${evidence}`, about: ['garden'] },
      { evidence, kind: 'wish', text: `Wants ${evidence.replace('zebram', 'zebraw')}` },
    ],
  };
}

/** A model that stores what it is told, and then reads all that it can. */
function curious(marker, { deed, groupId, forGroup }) {
  return (request) => {
    if (isExtraction(request)) return { json: extraction(request) };
    if (request.tools.length === 0) return `Summary: ${markersIn(request.lastUser).join(' ')}`;
    if (request.last.role === 'tool') return `Noted ${marker}`;
    const calls = [
      call('memory_write', { key: `garden_${marker}`, value: marker, ...(groupId !== null && { forGroup }) }),
      call('memory_read', {}),
      call('memory_search', { query: 'garden' }),
      call('memory_graph', { at: 'any', limit: 50 }),
      ...(deed === 'delegate' ? [call('helper', { message: `About my garden: ${marker}` })] : []),
    ];
    return { toolCalls: calls.filter(({ name }) => request.tools.includes(name)) };
  };
}

describe('what is said in private and in groups', () => {
  let rig;
  useAgent((started) => (rig = started));

  function deploy({ context, graphScope, permission, peerScope }) {
    const promptCache = context === 'lastn';
    const shareWith = (peerCanvasNodeId) => [{ peerCanvasNodeId, permission, documents: true }];
    const stores = { storage: 'storage', facts: 'peer_facts', events: 'peer_events' };
    return rig.reset({
      memory: { scope: 'user', embeddingModel: 'embedder' },
      model: { promptCache },
      agent: {
        ...REMEMBERS,
        ...GROUPS,
        context,
        graphScope,
        // A smaller window holds no memory from turn to turn.
        ...(promptCache && { contextSize: 4 }),
        subAgents: ['helper'],
        memoryShares: shareWith('peer'),
      },
      // A user's document can only be learnt into a graph of that user's.
      action: { ...GROUPS, learn: graphScope === 'auto' },
      nodes: [
        model(rig.server.url, { id: 'embedder' }),
        agent('helper', REMEMBERS),
        memory({ id: 'peer-store', scope: peerScope, ...stores }),
        agent('peer', {
          ...REMEMBERS,
          ...(peerScope === 'user' && GROUPS),
          memory: 'peer-store',
          memoryShares: shareWith('agent'),
        }),
        exposed('/peer', 'peer'),
        ...['peer', 'helper'].flatMap((id) => [
          action(`${id}-action`, { agent: id }),
          exposed(`/${id}-memory`, `${id}-action`),
        ]),
      ],
    });
  }

  /** Returns what the flow was given. */
  function perform({ deed, userId, groupId, groups }, text, { peerScope }) {
    const msg = { userId, userName: 'Sam', groups, ...(groupId !== null && { groupId }) };
    if (deed === 'listen') return rig.act('messages.add', { role: 'user', text }, msg);
    if (deed === 'document') return rig.act('documents.add', { name: `${markersIn(text)}.txt`, content: text }, msg);
    if (deed === 'context') return rig.act('context', 'What about the garden?', msg);
    return rig.say(text, msg, deed === 'peer' && peerScope === 'user' ? '/peer' : '/chat');
  }

  it('reaches only those who may read it, and is gone when its speaker is forgotten', async function () {
    this.timeout(600_000);
    const seenOfOthers = new Set();
    const property = fc.asyncProperty(world, async (settings) => {
      const { steps, forgotten } = settings;
      await deploy(settings);
      for (const [index, reader] of steps.entries()) {
        const marker = markerOf(index);
        rig.server.script(curious(marker, reader));
        const result = await perform(reader, `About my garden: ${marker}`, settings);
        for (const path of ['/memory', '/peer-memory', '/helper-memory']) await rig.act('flush', null, {}, path);

        const requests = rig.server.requests.splice(0);
        const leaked = markersIn(JSON.stringify([result, requests.map(({ body }) => body)])).filter(
          (seen) => !mayRead(reader, seen, steps),
        );
        assert.deepEqual(leaked, [], `Step ${index}`);
        const blocks = requests.flatMap(({ system, lastUser }) => [...(system + lastUser).matchAll(BLOCK)]);
        for (const [, tag, text] of blocks) {
          if (markersIn(text).some((seen) => stepOf(seen, steps).userId !== reader.userId)) seenOfOthers.add(tag);
        }
      }

      for (const path of ['/memory', '/peer-memory']) await rig.act('forget', { userId: forgotten }, {}, path);
      const left = markersIn(await storedText(rig.storage)).map((marker) => [marker, stepOf(marker, steps).userId]);
      assert.deepEqual(
        left.filter(([, userId]) => userId === forgotten),
        [],
      );
      assert.notDeepEqual(left, []);
    });
    await fc.assert(property, { seed: 17, numRuns: 8, endOnFailure: true });
    // Or a memory that told nobody anything would pass.
    for (const tag of ['group_facts', 'graph', 'shared_graph', 'recalled', 'documents']) {
      assert.ok(seenOfOthers.has(tag), `${tag} is not among ${[...seenOfOthers]}`);
    }
  });
});
