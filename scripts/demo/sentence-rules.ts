export interface StatedFact {
  key: string;
  value: string;
}

export interface Statement {
  source: string;
  type: string;
  target: string;
  targetType: string;
  evidence: string;
}

const VERBS = [
  { words: 'lives? in|moved to', type: 'lives_in', targetType: 'place' },
  { words: 'works? (?:at|for)|joined', type: 'works_at', targetType: 'organization' },
  { words: 'is in|is located in', type: 'located_in', targetType: 'place' },
  { words: 'knows?|met', type: 'knows', targetType: 'person' },
  { words: 'likes?|loves?', type: 'likes', targetType: 'thing' },
  { words: 'owns?|have|has|bought', type: 'owns', targetType: 'thing' },
  { words: 'makes?', type: 'makes', targetType: 'product' },
];

/** Sentences that are not questions, with "I live here and work there" as two. */
function clausesOf(text: string): string[] {
  const verbs = VERBS.map(({ words }) => words).join('|');
  return text
    .split(/(?<=[.!?])\s+|\n/)
    .filter((sentence) => !isQuestion(sentence))
    .flatMap((sentence) => sentence.split(new RegExp(`,? and (?=(?:I|my|${verbs}) )|, (?=(?:I|my) )`, 'i')))
    .map((clause) => clause.trim().replace(/[.!]+$/, ''));
}

export function isQuestion(text: string): boolean {
  return /\?|^\s*(what|where|who|which|when|how|do|does|tell me)\b/i.test(text);
}

/** "My favourite colour is green" is the fact favourite_colour. */
export function factsIn(text: string): StatedFact[] {
  return clausesOf(text).flatMap((clause) => {
    const [, key, value] = /^my ([\p{L} ]{1,40}?) (?:is|are) (.+)/iu.exec(clause) ?? [];
    return key && value ? [{ key: key.toLowerCase().replaceAll(' ', '_'), value }] : [];
  });
}

/** Sentences of the form "I live in Rome" or "My friend Sam works at Acme". */
export function statementsIn(text: string): Statement[] {
  let subject = 'I';
  return clausesOf(text).flatMap((evidence) => {
    for (const { words, type, targetType } of VERBS) {
      const pattern = `^(my friend )?(?:(\\S+(?: \\S+)??) )??(?:(?:also|now|just) )?(?:${words}) (?:an? |the )?(.{1,60})$`;
      const [, friend, name, target] = new RegExp(pattern, 'i').exec(evidence) ?? [];
      if (!target || /\b(not|never|no)\b|n['’]t\b/i.test(evidence)) continue;
      subject = name ?? subject;
      const source = /^i$/i.test(subject) ? 'user' : subject;
      const friendship = { source: 'user', type: 'knows', target: source, targetType: 'person', evidence };
      return [{ source, type, target, targetType, evidence }, ...(friend ? [friendship] : [])];
    }
    return [];
  });
}
