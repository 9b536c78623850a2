// Suites that need Chromium, several Node-RED versions or a PostgreSQL server have scripts of their own.
const namesFiles = process.argv.some((argument) => argument.endsWith('.test.js'));

module.exports = {
  spec: namesFiles ? [] : ['test/harness/**/*.test.js', 'test/lib/**/*.test.js', 'test/flows/**/*.test.js'],
  timeout: 60_000,
};
