export interface HttpAddress {
  transport: 'http';
  url: string;
  token: string;
}

export interface ProgramAddress {
  transport: 'stdio';
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Where the program runs. */
  folder: string | undefined;
}

export interface McpSettings {
  name: string;
  address: HttpAddress | ProgramAddress;
  /** An empty list allows all. */
  toolNames: string[];
  approval: 'none' | 'writes' | 'all';
  timeoutMs: number;
}
