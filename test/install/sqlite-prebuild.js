const { dirname, join } = require('node:path');
const { runCommand } = require('#harness/run-command');

/**
 * On Node.js 20, better-sqlite3 downloads its binary from GitHub, or else compiles for minutes, in every install.
 * This offers it the binary of this checkout instead. Another version or Node.js finds no file of its name.
 */
async function offerSqlitePrebuild(folder) {
  const manifest = require.resolve('better-sqlite3/package.json');
  const { name, version } = require(manifest);
  if (!version.startsWith('12.')) return;
  const { versions, platform, arch } = process;
  const file = join(folder, `${name}-v${version}-node-v${versions.modules}-${platform}-${arch}.tar.gz`);
  await runCommand('tar', ['-czf', file, 'build/Release/better_sqlite3.node'], dirname(manifest));
  process.env.npm_config_better_sqlite3_local_prebuilds = folder;
}

module.exports = { offerSqlitePrebuild };
