const assert = require('node:assert/strict');
const { mkdirSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { pdfOf } = require('#harness/document-files');
const { eventually } = require('#harness/eventually');
const { driveExample, given, withLoggedDebug } = require('#support/drive-example');
const { readExample, withModelUrl } = require('#support/examples');
const { useRig } = require('#support/use-rig');

describe('the example of a folder of manuals', () => {
  let rig;
  useRig((started) => (rig = started), { settings: { nodesExcludes: [] } });

  it('follows the folder, and answers with sources', async () => {
    const folder = join(rig.nodeRed.userDir, 'manuals');
    mkdirSync(folder);
    rig.server.script(() => 'Every 90 days.');
    const flows = withModelUrl(readExample('14 - A folder of manuals'), rig.server.url).map(withLoggedDebug);
    await rig.nodeRed.deploy(flows.map((node) => (node.type === 'watch' ? { ...node, d: false, files: folder } : node)));
    const { click, shownBy } = driveExample(rig.nodeRed);
    const sources = async () => (await click('manuals-ask', 'manuals-sources')).map(({ name, page }) => [name, page]).sort();
    const shows = (outcome) => eventually(() => assert.deepEqual(shownBy('manuals-changed').at(-1), outcome));

    assert.deepEqual(await click('manuals-sample', 'manuals-changed'), { name: 'pump.md', passages: 1, changed: true });
    const file = join(folder, 'boiler.pdf');
    writeFileSync(file, pdfOf([['Welcome.'], ['Change the filter of the boiler every spring.']]));
    await shows({ name: file, passages: 2, changed: true });
    assert.deepEqual(await sources(), [[file, 2], ['pump.md', null]]);
    assert.match(given(rig.prompt), /every spring/);

    rmSync(file);
    await shows(true);
    assert.deepEqual(await sources(), [['pump.md', null]]);
  });
});
