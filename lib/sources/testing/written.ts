/** The sessions that a builder has written, by id. */
export class Written<Session extends { id: string }> {
  private readonly byId = new Map<string, Session>();

  add(session: Session): string {
    this.byId.set(session.id, session);
    return session.id;
  }

  get(id: string): Session {
    const session = this.byId.get(id);
    if (!session) throw new Error(`No session ${id} was written.`);
    return session;
  }
}
