/** The events in the body of `/api/chat/stream`. */
export function eventsIn(body: string) {
  const frames = [...body.matchAll(/^event: (.+)\ndata: (.+)\nid: (.+)$/gm)];
  return frames.map(([, event, data = "", id]) => ({ event, data: JSON.parse(data), id }));
}
