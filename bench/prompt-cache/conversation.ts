// A gardener's talk with an assistant, made from patterns so that its sizes are known and every run is the same.
const PLANTS = 'tomato leek quince fennel dahlia pumpkin rhubarb sorrel currant lavender radish fig chard'.split(' ');
const PLACES = ['greenhouse', 'north bed', 'orchard', 'cold frame', 'balcony', 'pond bank', 'herb spiral'];
const TROUBLES = [
  'yellow leaves',
  'slugs',
  'mildew',
  'slow growth',
  'aphids',
  'split stems',
  'frost damage',
  'dry soil',
];
const CURES = ['compost', 'straw mulch', 'nettle tea', 'a fleece cover', 'wood ash', 'drip watering'];

export interface Triple {
  source: string;
  type: string;
  target: string;
}

export interface Exchange {
  message: string;
  reply: string;
  /** What an extraction finds in the message. */
  relationships: Triple[];
  fact: { key: string; value: string };
}

const pick = (list: string[], index: number): string => list[index % list.length] ?? '';

/** About 25 words from the user and 60 from the assistant. */
export function exchangeAt(index: number): Exchange {
  const [plant, place] = [pick(PLANTS, index), pick(PLACES, index)];
  const [trouble, cure] = [pick(TROUBLES, index), pick(CURES, index)];
  const messages = [
    `I planted more ${plant} in the ${place} last week, and now I am seeing ${trouble} on most of it. What would you try first?`,
    `The ${plant} in the ${place} has had ${trouble} for about ${2 + (index % 9)} days. Is that something to worry about at this time of year?`,
    `My neighbour says that ${trouble} on ${plant} is common in a spot like the ${place}. Should I move it, or can it stay there?`,
  ];
  const replies = [
    `Start by checking the ${plant} early in the morning, when ${trouble} is easiest to judge. In the ${place} I would try ${cure} before anything stronger, and remove the worst parts by hand. Give it ten days and note what changes. If new growth looks healthy by then, you can leave it alone for the rest of the season.`,
    `It is rarely serious, but ${trouble} can weaken ${plant} if it goes on. Look at how much light and air the ${place} gets, and water at the roots instead of from above. Many gardeners have good results with ${cure} once a week. Tell me how it looks after the weekend, and we can decide on a next step.`,
  ];
  return {
    message: pick(messages, index),
    reply: pick(replies, index),
    relationships: [
      { source: plant, type: 'grows_in', target: place },
      { source: plant, type: 'suffers_from', target: trouble },
    ],
    fact: { key: `${plant}_${place.replace(' ', '_')}`, value: `Has ${trouble}; trying ${cure}` },
  };
}
