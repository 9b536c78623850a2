/** SQLite has one connection, so every turn waits for a step to end. */
const STEP = { messages: 250, chars: 250_000 };

/** Whole turns, in order. */
export function stepsOf<Turn extends { text: string }[]>(turns: Turn[]): Turn[][] {
  const steps: Turn[][] = [];
  let [messages, chars] = [Infinity, 0];
  for (const turn of turns) {
    if (messages >= STEP.messages || chars >= STEP.chars) {
      steps.push([]);
      [messages, chars] = [0, 0];
    }
    steps.at(-1)?.push(turn);
    messages += turn.length;
    for (const { text } of turn) chars += text.length;
  }
  return steps;
}
