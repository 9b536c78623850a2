import { getOrSet } from '../../common/collections';

export interface Place {
  session_scope: number;
  place: number;
}

/** A session's scope and a place in it. */
export type Spot = readonly [session: number, place: number];

/** Scores by where a message stands in its session, whether or not there is one. */
export class PlaceScores {
  readonly scores = new Map<Spot, number>();
  private readonly spots = new Map<number, Map<number, Spot>>();

  add(session: number, place: number, score: number): void {
    const ofSession = getOrSet(this.spots, session, () => new Map());
    const spot = getOrSet(ofSession, place, () => [session, place] as const);
    this.scores.set(spot, (this.scores.get(spot) ?? 0) + score);
  }

  of({ session_scope, place }: Place): number {
    const spot = this.spots.get(session_scope)?.get(place);
    return (spot && this.scores.get(spot)) ?? 0;
  }
}
