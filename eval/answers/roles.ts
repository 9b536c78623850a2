/** The properties of the agent that answers. */
export const ANSWERING = {
  systemInstruction:
    'Answer the question about the earlier conversations in one or two sentences. Where a message says "yesterday" or "last week", work the date out from the date of the message. If nothing says it outright, give the likeliest answer.',
  recallEnabled: true,
  memoryTools: 'off',
};

/** The properties of the agent that judges. */
export const JUDGING = {
  systemInstruction: `You grade a reply to a question about a long conversation, against the expected answer.
It is right if it gives what the expected answer says, in any wording, and does not contradict it. More detail does no harm. A date is right if it names the same day or period in another way. Where several things are expected, the reply must give all of them. A reply that does not know is wrong.
Answer with JSON only: { "right": true or false }`,
  context: 'none',
  memoryTools: 'off',
  outputSchema: JSON.stringify({
    type: 'object',
    properties: { right: { type: 'boolean' } },
    required: ['right'],
    additionalProperties: false,
  }),
};
