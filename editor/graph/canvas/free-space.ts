import type { Point } from './scene';

const CELL = 3;

export interface Box extends Point {
  width: number;
  height: number;
}

export function boxAround({ x, y }: Point, width: number, height = width): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/** Which parts of the canvas are still free for a label. */
export class FreeSpace {
  private readonly columns: number;
  private readonly taken: Uint8Array;

  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {
    this.columns = Math.ceil(width / CELL) + 1;
    this.taken = new Uint8Array(this.columns * (Math.ceil(height / CELL) + 1));
  }

  holds({ x, y, width, height }: Box): boolean {
    return x >= 0 && y >= 0 && x + width <= this.width && y + height <= this.height;
  }

  isFree(box: Box): boolean {
    return this.holds(box) && this.rowsOf(box).every((row) => !row.includes(1));
  }

  take(box: Box): void {
    for (const row of this.rowsOf(box)) row.fill(1);
  }

  private rowsOf({ x, y, width, height }: Box): Uint8Array[] {
    const cell = (value: number, limit: number): number => Math.floor(Math.min(limit, Math.max(0, value)) / CELL);
    const [left, right] = [cell(x, this.width), cell(x + width, this.width)];
    const rows: Uint8Array[] = [];
    for (let row = cell(y, this.height); row <= cell(y + height, this.height); row++) {
      rows.push(this.taken.subarray(row * this.columns + left, row * this.columns + right + 1));
    }
    return rows;
  }
}
