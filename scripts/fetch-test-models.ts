// node dist/scripts/fetch-test-models.js
// Installs ahead of time what `npm run test:models` would install as it goes.
import { installModel, installServer, Unavailable } from '../harness/real-models/install';
import { runScript } from './run-script';

runScript(async () => {
  try {
    for (const server of ['llama.cpp', 'ollama'] as const) await installServer(server);
    for (const model of ['smollm2-135m', 'all-minilm', 'ms-marco-minilm'] as const) await installModel(model);
  } catch (error) {
    // The tests that need it will skip, and say why.
    if (!(error instanceof Unavailable)) throw error;
    console.warn(error.message);
  }
  return 0;
});
