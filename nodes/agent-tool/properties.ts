import { flag, jsonObject, seconds, text } from '../common/property-table';

export const TOOL_PROPERTIES = {
  name: text(),
  description: text(),
  parameters: jsonObject(),
  timeout: seconds(30),
  approval: flag(false),
};
