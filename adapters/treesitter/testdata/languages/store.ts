import type { Clock } from './clock';

export interface Repository<T extends { id: string }> {
  // Never null.
  readonly name: string;
  find(id: string): Promise<T | undefined>;
  [key: string]: unknown;
}

export type Result<T, E = Error> = { ok: true; value: T } | { ok: false; error: E };
type Options = {
  retries?: number;
};

export enum Level {
  Debug,
  Warn = 5,
}

@injectable()
export abstract class Cache<K, V> implements Iterable<V> {
  private readonly entries = new Map<K, V>();
  protected abstract load(key: K): Promise<V>;

  get(key: K): V;
  get(key: K, fallback: V): V;
  get(key: K, fallback?: V): V {
    const found = this.entries.get(key);
    return found ?? fallback!;
  }

  @logged
  static create<V>(clock: Clock): Cache<string, V> {
    throw new Error('abstract');
  }
}

export function first<T>(items: T[]): T;
export function first<T>(items: T[], fallback?: T): T {
  return items[0] ?? fallback;
}

export const chunk = <T,>(items: T[], size: number): T[][] => [items.slice(0, size)];

namespace Metrics.Http {
  export class Counter {
    add(by = 1): void {}
  }
}

declare module 'legacy' {
  function boot(path: string): void;
}
