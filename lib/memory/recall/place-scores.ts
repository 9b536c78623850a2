export interface Place {
  session_scope: number;
  place: number;
}

type ScoredPlace = Place & { score: number };

/** Scores by where a message stands in its session, whether or not there is one. */
export class PlaceScores {
  private readonly all: ScoredPlace[] = [];
  private readonly bySession = new Map<number, Map<number, ScoredPlace>>();

  add(session_scope: number, place: number, score: number): void {
    let ofSession = this.bySession.get(session_scope);
    if (!ofSession) this.bySession.set(session_scope, (ofSession = new Map()));
    const known = ofSession.get(place);
    if (known) known.score += score;
    else {
      const added = { session_scope, place, score };
      ofSession.set(place, added);
      this.all.push(added);
    }
  }

  of({ session_scope, place }: Place): number {
    return this.bySession.get(session_scope)?.get(place)?.score ?? 0;
  }

  /** Equals stay in their order. */
  bestFirst(): Place[] {
    return this.all.toSorted((a, b) => b.score - a.score);
  }
}
