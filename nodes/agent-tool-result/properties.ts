import { text } from '../common/property-table';

export const TOOL_RESULT_PROPERTIES = {
  name: text(),
};
