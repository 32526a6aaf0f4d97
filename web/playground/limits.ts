// A link can hold any scene. These keep what reaches the page's own thread small.

export const LIMITS = {
  sceneBytes: 100_000,
  agents: 200_000,
  species: 64,
  tables: 256,
  triangles: 2_000_000,
  /** The longest that the worker may take over one request. */
  seconds: 20,
};

export function checkLimit(amount: number, limit: number, what: string): void {
  if (amount <= limit) return;
  const [has, most] = [amount, limit].map((value) => value.toLocaleString("en-US"));
  throw new Error(`This scene has ${has} ${what}, and the playground takes at most ${most}.`);
}
