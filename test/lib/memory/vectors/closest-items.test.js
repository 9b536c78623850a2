const assert = require('node:assert/strict');
const fc = require('fast-check');
const { openTestStorage, testMemory } = require('#harness/storage');
const { closestItems } = require('#lib/memory/vectors/closest-items');
const { dropVectors, saveVectors } = require('#lib/memory/vectors/vector-store');

const DIMENSIONS = 100;
const COUNT = 1_500;
const noise = fc.sample(fc.noBias(fc.integer({ min: -100, max: 100 })), { seed: 1, numRuns: COUNT * DIMENSIONS });

/** They share a direction, as a real model's do. */
function vectorAt(index) {
  const vector = Float32Array.from(noise.slice(index * DIMENSIONS, (index + 1) * DIMENSIONS), (value) => value + 60);
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

describe('the search among many vectors', () => {
  const kind = {
    name: 'thing',
    sourceIn: () => 'thing',
    read: async (...all) => new Map(all[3].map((id) => [id, id])),
  };
  const range = (from, to) => Array.from({ length: to - from }, (_, offset) => from + offset);
  let storage;
  beforeEach(async () => (storage = await openTestStorage()));
  afterEach(() => storage.close());

  function save(indexes, scope = 'a') {
    const items = indexes.map((index) => ({ item: `${index}`, text: `${index}`, scope, vector: vectorAt(index) }));
    return saveVectors(storage, { memory: testMemory(), kind, model: 'm' }, items);
  }
  async function nearest(index, scopes = ['a']) {
    const meaning = { embedding: { model: 'm', vector: vectorAt(index) } };
    return [...(await closestItems(storage, kind, scopes, meaning, 10)).keys()].map(Number);
  }

  it('finds nearly all that an exact search finds', async () => {
    await save(range(0, COUNT));
    const vectors = range(0, COUNT).map(vectorAt);
    let shared = 0;
    for (const index of range(0, 20)) {
      const cosines = vectors.map((vector) => vector.reduce((sum, value, at) => sum + value * vectors[index][at], 0));
      const exact = range(0, COUNT).sort((a, b) => cosines[b] - cosines[a]);
      shared += (await nearest(index)).filter((found) => exact.slice(0, 10).includes(found)).length;
    }
    assert.ok(shared >= 190, `${shared} of 200`);
  });

  it('follows what is added and deleted, and keeps to the scopes that are named', async () => {
    await save(range(0, 1_000));
    await save([1_400], 'b');
    assert.equal((await nearest(7))[0], 7);
    await save(range(1_000, 1_100));
    assert.equal((await nearest(1_050))[0], 1_050);
    assert.notEqual((await nearest(1_400))[0], 1_400);
    assert.equal((await nearest(1_400, ['a', 'b']))[0], 1_400);
    await storage.transaction((tx) => dropVectors(storage, tx, 'thing', range(0, 1_080).map(String)));
    const left = await nearest(7);
    assert.equal(left.filter((index) => index >= 1_080).length, 10);
  });
});
