const ENTITIES = {
  area: ['Bottling line', 'Packing line', 'Utility room', 'Cold store'],
  machine: ['Filler', 'Capper', 'Labeller', 'Case packer', 'Palletiser', 'Compressor', 'Chiller', 'Feed pump'],
  sensor: ['Flow meter', 'Torque sensor', 'Vibration probe', 'Pressure gauge', 'Thermometer', 'Light curtain'],
  team: ['Day shift', 'Night shift', 'Maintenance'],
  part: ['Seal kit', 'Bearing 6204', 'Air filter', 'Drive belt'],
  supplier: ['Acme Pumps', 'Northside Parts'],
  fault: ['Label jam', 'Low air pressure'],
};

const RELATIONSHIPS = [
  ['Filler', 'part_of', 'Bottling line'],
  ['Capper', 'part_of', 'Bottling line'],
  ['Labeller', 'part_of', 'Bottling line'],
  ['Case packer', 'part_of', 'Packing line'],
  ['Palletiser', 'part_of', 'Packing line'],
  ['Bottling line', 'feeds', 'Packing line'],
  ['Compressor', 'located_in', 'Utility room'],
  ['Feed pump', 'located_in', 'Utility room'],
  ['Chiller', 'located_in', 'Utility room'],
  ['Chiller', 'cools', 'Cold store'],
  ['Feed pump', 'feeds', 'Filler'],
  ['Compressor', 'powers', 'Capper'],
  ['Flow meter', 'monitors', 'Filler'],
  ['Torque sensor', 'monitors', 'Capper'],
  ['Vibration probe', 'monitors', 'Feed pump'],
  ['Pressure gauge', 'monitors', 'Compressor'],
  ['Thermometer', 'monitors', 'Cold store'],
  ['Light curtain', 'guards', 'Palletiser'],
  ['Day shift', 'runs', 'Bottling line'],
  ['Night shift', 'runs', 'Packing line'],
  ['Maintenance', 'services', 'Feed pump'],
  ['Maintenance', 'services', 'Compressor'],
  ['Feed pump', 'uses', 'Seal kit'],
  ['Compressor', 'uses', 'Air filter'],
  ['Case packer', 'uses', 'Drive belt'],
  ['Acme Pumps', 'supplies', 'Seal kit'],
  ['Northside Parts', 'supplies', 'Air filter'],
  ['Label jam', 'affects', 'Labeller'],
  ['Low air pressure', 'affects', 'Capper'],
  ['Day shift', 'reported', 'Label jam'],
  ['Acme Pumps', 'supplies', 'Bearing 6204'],
];

/** A small bottling plant, as a flow would load it. */
export const FACTORY = {
  entities: Object.entries(ENTITIES).flatMap(([type, names]) => names.map((name) => ({ name, type }))),
  relationships: RELATIONSHIPS.map(([source, type, target]) => ({ source, type, target })),
};

/** What is known of the feed pump's past. */
export const HISTORY = {
  relationships: [{ source: 'Feed pump', type: 'feeds', target: 'Filler', validFrom: '2019' }],
  notes: [{ kind: 'event', text: 'The seals were replaced', time: '2025-03', about: ['Feed pump'] }],
};

/** One turn, so that the details have a message to show. */
export const REPORT = {
  message: 'The feed pump was noisy again, so we fitted a new bearing 6204. It runs at 1450 rpm now.',
  extraction: {
    entities: [{ name: 'Feed pump', type: 'machine', properties: { speed: '1450 rpm' } }],
    relationships: [{ source: 'Feed pump', type: 'uses', target: 'Bearing 6204' }],
  },
};
