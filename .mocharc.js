const { availableParallelism } = require('node:os');

// Suites that need Chromium, a registry, real models or a PostgreSQL server have scripts of their own.
const APART = ['browser', 'install', 'models', 'postgres'].map((folder) => `test/${folder}/**`);
const namesFiles = process.argv.some((argument) => argument.endsWith('.test.js'));

module.exports = {
  spec: namesFiles ? [] : ['test/**/*.test.js'],
  ignore: namesFiles ? [] : APART,
  parallel: !namesFiles,
  jobs: Math.min(availableParallelism(), 4),
  // It only ends a hang: on two slow cores, beside other suites, some tests take a minute.
  timeout: 240_000,
};
