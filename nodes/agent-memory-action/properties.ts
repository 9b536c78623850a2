import { ADDRESS_PROPERTIES, flag, ids, proposing, text } from '../common/property-table';

export const ACTION_PROPERTIES = {
  name: text(),
  // One id, declared as a list: paste remaps it all the same, and the dialog does not take it for a config node.
  agent: proposing(ids('agent'), ''),
  action: text(),
  ...ADDRESS_PROPERTIES,
  learn: flag(false),
};
