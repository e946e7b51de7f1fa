import type { components } from "./openapi.ts";

type Schemas = components["schemas"];

export type Assignment = Schemas["Assignment"];
export type BatchResponse = Schemas["BatchResponse"];
export type Chunk = Schemas["Chunk"];
export type Connection = Schemas["Connection"];
export type ConnectRequest = Schemas["ConnectRequest"];
export type Context = Schemas["Context"];
export type Draft = Schemas["Draft"];
export type Fact = Schemas["Fact"];
export type FailRequest = Schemas["FailRequest"];
export type FileRef = Schemas["File"];
export type Filter = Schemas["Filter"];
export type Receipt = Schemas["Receipt"];
export type Refusal = Schemas["Error"];
export type RenewRequest = Schemas["RenewRequest"];
export type StreamPage = Schemas["StreamPage"];
export type Upload = Schemas["Upload"];
export type Usage = Schemas["Usage"];
export type Query = NonNullable<import("./openapi.ts").operations["get_facts"]["parameters"]["query"]>;

/** A fact as a socket sends it, which may leave out what is zero or empty. */
export type SparseFact = Pick<Fact, "fact_id" | "fact_type" | "state"> & Partial<Fact>;

/** What a socket hears. `reconnected` is the client's own: what happened before it has to be read from the facts. */
export interface BusEvent {
  event_type: string;
  fact?: Fact;
  claw_id?: string;
  detail?: unknown;
}

export const factPath = (id: string) => `/facts/${encodeURIComponent(id)}`;

export const hasEnded = (fact: SparseFact) => fact.state === "resolved" || fact.state === "dead";
