export interface LayerRow {
  id: string;
  agent_id: string;
  user_id: string | null;
  session_id: string | null;
}

export interface EntityRow {
  id: string;
  layer: string;
  name: string;
  type: string;
  speaker_id: string | null;
  /** JSON: the aliases, and the type and property values that hold now. */
  state: string;
  stated_at: string;
  /** Derived: the folded name, aliases and property values, and the number of current relationships. */
  search: string;
  connections: number;
}

export interface RelationshipRow {
  id: string;
  layer: string;
  source_id: string;
  type: string;
  target_id: string;
  key: string;
  properties: string;
  /** JSON: the dates as they were given. Empty when the two instants say it all. */
  dates: string;
  valid_from: string;
  /** Empty while no end is known: PostgreSQL cannot read an index in order behind "is null". */
  valid_to: string;
  stated_at: string;
}

export interface NoteRow {
  id: string;
  layer: string;
  kind: string;
  /** A hash of whose wish it is. Empty for an event. */
  holder: string;
  /** 1 for a wish that was withdrawn. */
  ended: number;
  stated_at: string;
  /** When the event happened, or empty. */
  time: string;
  text: string;
  /** JSON: whom it is about, and whose wish it is. */
  state: string;
}

/** One thing that one source said about an entity, a relationship or a note. */
export interface ClaimRow {
  subject_id: string;
  origin: string;
  aspect: string;
  /** A hash of the property's or alias's name, which may be too long for an index. */
  slot: string;
  layer: string;
  name: string;
  value: string;
  agent_id: string;
  run_id: string | null;
  session_id: string | null;
  user_id: string | null;
  time: string;
}

export interface GraphTables {
  _am_layers: LayerRow;
  _am_entities: EntityRow;
  _am_entity_terms: { layer: string; term: string; entity_id: string };
  _am_relationships: RelationshipRow;
  _am_notes: NoteRow;
  _am_note_terms: { term: string; layer: string; time: string; note_id: string };
  _am_claims: ClaimRow;
}
