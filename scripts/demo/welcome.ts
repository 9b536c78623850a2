import type { DemoModel } from './chosen-model';

const STAND_IN = `A rule-based stand-in answers. It is not a language model; the memory is the real one.
  For a real model:  AGENT_BASE_URL=http://127.0.0.1:11434/v1 AGENT_MODEL=llama3.2 npm start
  Add AGENT_API_KEY if the server needs a key.`;

export function welcome(url: string, model: DemoModel | undefined): string {
  return `
  The demo runs at ${url}

  1. Open it, and click the pink brain on the Assistant node.
  2. Click the buttons 1 to 3, and watch the graph grow. Replies are in the Debug sidebar.
  3. Stop with Ctrl+C, run npm start again and click 4: the agent still knows.

  Or from a terminal:
    curl ${url}/chat -d user=sam -d 'message=My favourite drink is green tea.'
    curl ${url}/chat -d user=sam -d 'message=What is my favourite drink?'

  ${model ? `The model is ${model.name} at ${new URL(model.baseUrl).origin}.` : STAND_IN}

  Your edits and the memory are kept in .demo/. Delete that folder to start afresh.
`;
}
