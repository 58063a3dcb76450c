/** How a message's buttons reach the composer, which is loaded later than they are. */

export type ComposerOrder = { type: "edit"; position: number; text: string } | { type: "regenerate" };

const listeners = new Map<string, (order: ComposerOrder) => void>();

export function orderComposer(sessionId: string, order: ComposerOrder): void {
  listeners.get(sessionId)?.(order);
}

export function takeOrders(sessionId: string, listener: (order: ComposerOrder) => void): () => void {
  listeners.set(sessionId, listener);
  return () => void listeners.delete(sessionId);
}
