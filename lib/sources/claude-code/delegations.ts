/** The calls whose subagent has not ended. The list is part of a parser's state, so it is replaced and never changed. */

const REMEMBERED = 200;

export interface Delegation {
  callId: string;
  agentId?: string;
}

export class Delegations {
  constructor(private readonly state: { delegations: Delegation[] }) {}

  ofCall(callId: unknown): Delegation | undefined {
    return this.state.delegations.find((delegation) => delegation.callId === callId);
  }

  ofAgent(agentId: string | undefined): Delegation | undefined {
    return agentId ? this.state.delegations.find((delegation) => delegation.agentId === agentId) : undefined;
  }

  await(callId: string, agentId?: string): void {
    this.settle(callId);
    this.state.delegations = [...this.state.delegations, { callId, agentId }].slice(-REMEMBERED);
  }

  settle(callId: unknown): void {
    this.state.delegations = this.state.delegations.filter((delegation) => delegation.callId !== callId);
  }
}
