const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { promisify } = require('node:util');
const { startModelServer } = require('#harness/model-server');
const { scratchFolder } = require('#harness/storage');
const { byTopic } = require('#support/meaning-helpers');

const session = (number, speaker, text) => ({
  [`session_${number}_date_time`]: `1:56 pm on ${number} May, 2023`,
  [`session_${number}`]: [{ speaker, dia_id: `D${number}:1`, text }],
});
const LOCOMO = [
  {
    conversation: {
      speaker_a: 'A',
      speaker_b: 'B',
      ...session(1, 'A', 'Peanuts make me ill'),
      ...session(2, 'B', 'Fine weather'),
    },
    qa: [
      { question: 'What must one not eat?', answer: 'Peanuts', evidence: ['D1:1'], category: 1 },
      { question: 'Which year is it?', answer: 2023, evidence: ['D2:1'], category: 2 },
      { question: 'Not answerable', evidence: ['D2:1'], category: 5 },
    ],
  },
];

describe('the evaluation of answers', () => {
  it('asks through the real turn, keeps answers out of later prompts, and reports what the judge says', async () => {
    const server = await startModelServer({
      script: ({ model, system, lastUser }) =>
        model === 'judge'
          ? { json: { right: lastUser.includes('From memory') } }
          : system.includes('Peanuts')
            ? 'From memory'
            : 'No idea',
    });
    server.embed(byTopic);
    const folder = scratchFolder();
    writeFileSync(join(folder, 'locomo.json'), JSON.stringify(LOCOMO));
    const env = {
      ...process.env,
      AGENT_MODEL: 'reader',
      AGENT_BASE_URL: server.url,
      JUDGE_MODEL: 'judge',
      JUDGE_BASE_URL: server.url,
    };
    const args = [
      '--locomo',
      join(folder, 'locomo.json'),
      '--out',
      folder,
      '--embedding',
      'topics',
      '--embedding-url',
      server.url,
    ];
    const { stdout } = await promisify(execFile)(process.execPath, [require.resolve('#eval/answers'), ...args], {
      env,
    }).finally(() => server.close());
    assert.match(stdout, /2 of 2 questions answered by reader \(embedding: topics/);
    assert.match(stdout, /1 of 2 right, as labelled by the model judge\.\n +category 1: 1 of 1\n +category 2: 0 of 1/);
    for (const { system } of server.requests) assert.doesNotMatch(system, /From memory|No idea/);
  });
});
