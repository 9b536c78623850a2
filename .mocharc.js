const { availableParallelism } = require('node:os');

// Suites that need Chromium, several Node-RED versions or a PostgreSQL server have scripts of their own.
const namesFiles = process.argv.some((argument) => argument.endsWith('.test.js'));

module.exports = {
  // The slowest come first, so that the workers end together.
  spec: namesFiles ? [] : ['flows', 'lib', 'nodes', 'harness'].map((folder) => `test/${folder}/**/*.test.js`),
  parallel: !namesFiles,
  jobs: Math.min(availableParallelism(), 4),
  timeout: 60_000,
};
