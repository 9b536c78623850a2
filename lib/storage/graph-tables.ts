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
  /** Derived: the folded name and aliases, and the number of current relationships. */
  search: string;
  connections: number;
}

export interface RelationshipRow {
  id: string;
  layer: string;
  source_id: string;
  type: string;
  target_id: string;
  properties: string;
  valid_from: string;
  /** Empty while it is current: PostgreSQL cannot read an index in order behind "is null". */
  valid_to: string;
  stated_at: string;
}

/** One thing that one source said about an entity or a relationship. */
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
  _am_claims: ClaimRow;
}
