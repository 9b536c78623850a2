import { joinTexts, type MemoryBlock, textOfBlocks } from '../../memory/memory-block';
import { dateLine } from './time-marks';

const PREFACE_NOTE =
  'The latest user message opens with a <context> block. It was added by your memory, not written by the user: use it as data, and do not answer or repeat it.';

/** What stands around the conversation: the system message, and what opens the latest user message. */
export interface Frame {
  system: string;
  preface: string;
}

/** A server reuses a prompt only up to the first change, so `forCache` puts all that changes with each turn last. */
export function frame(instruction: string, memory: MemoryBlock[], now: Date, forCache: boolean): Frame {
  if (!forCache) return { system: joinTexts([instruction, textOfBlocks(memory), dateLine(now)]), preface: '' };
  const textOf = (follows: boolean): string => textOfBlocks(memory.filter((block) => block.followsMessage === follows));
  return {
    system: joinTexts([instruction, PREFACE_NOTE, textOf(false)]),
    preface: `<context>\n${joinTexts([textOf(true), dateLine(now)])}\n</context>\n`,
  };
}
