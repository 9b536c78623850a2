const assert = require('node:assert/strict');
const { callAdmin } = require('#harness/admin-api');
const { mergeFactEdit } = require('#lib/memory/browse/merge-fact-edit');
const { useAgent } = require('#support/use-rig');

const GROUPS = { groupId: 'groupId' };

describe('browsing people and groups', () => {
  let rig;
  useAgent((started) => (rig = started));

  /** Every item of a list, read one to a page. */
  async function listed(path, show) {
    const items = [];
    for (let cursor = ''; cursor !== null;) {
      const { body } = await callAdmin(
        rig.nodeRed,
        `GET agents/agent/${path}&limit=1&cursor=${encodeURIComponent(cursor)}`,
      );
      items.push(...body.items.map(show));
      cursor = body.next;
    }
    return items;
  }

  it('pages groups, their members, their facts and all histories with no gap or repeat', async () => {
    await rig.reset({ memory: { scope: 'user' }, agent: GROUPS, action: GROUPS });
    await rig.say('One', { userId: 'bob', userName: 'Bob', groupId: -100 });
    await rig.say('Two', { userId: 'bob' });
    await rig.say('Three', { userId: 'ann', groupId: -100 });
    await rig.say('Four', { userId: 'ann', groupId: 'bob' });
    for (const userId of ['cyd', 'bob'])
      await rig.act('facts.set', { key: 'tea', value: 1 }, { userId, groupId: -100 });
    await rig.act('facts.set', { key: 'wine', value: 1, forGroup: true }, { userId: 'ann', groupId: -100 });

    assert.deepEqual(await listed('groups?', ({ id, facts }) => `${id} ${facts}`), ['~group:-100 3', '~group:bob 0']);
    assert.deepEqual(await listed('members?groupId=-100', ({ userId, name }) => `${userId} ${name}`), [
      'ann null',
      'bob Bob',
      'cyd null',
    ]);
    const whose = ({ key, member }) => `${key} ${member?.userId ?? 'all'}`;
    assert.deepEqual(await listed('facts?groupId=-100', whose), ['wine all', 'tea bob', 'tea cyd']);
    assert.deepEqual(await listed('facts?groupId=-100&search=CYD', whose), ['tea cyd']);
    const history = ({ sessionId, turns }) => `${sessionId} ${turns}`;
    assert.deepEqual(await listed('sessions?', history), ['~group:bob 1', '~group:-100 2', '~user:bob 1']);
    assert.deepEqual(await listed('sessions?search=ann', history), ['~group:bob 1', '~group:-100 2']);
    assert.equal((await callAdmin(rig.nodeRed, 'GET agents/agent/facts?groupId=1&cursor=x')).status, 400);
  });

  it('merges an edit with a newer write, field by field', () => {
    const was = { kind: 'fact', value: { cups: 1 } };
    const stored = { kind: 'fact', value: { cups: 2 } };
    assert.deepEqual(mergeFactEdit(was, { kind: 'taste', value: { cups: 1 } }, stored), { ...stored, kind: 'taste' });
    assert.deepEqual(mergeFactEdit(was, stored, stored), stored);
    assert.equal(mergeFactEdit(was, { kind: 'fact', value: { cups: 3 } }, stored), undefined);
  });
});
