// What the scripts read of the bus's answers, and the types that they share. openapi.json has the answers in full.

type Role = "caller" | "worker" | "reader" | "agent" | "admin";
type State = "created" | "published" | "claimed" | "resolved" | "dead";
type Trust = "superseded" | "refuted" | "contested" | "asserted" | "corroborated" | "consensus";
type ClawState = "active" | "degraded" | "isolated" | "offline";
type Reason = "ttl_expired" | "attempts_exhausted" | "cancelled" | "input_dead" | "rejected" | "budget_spent" | "declined";
type Outcome = "resolved" | "failed" | "never" | "later" | "throttled" | "unavailable" | "released" | "lapsed" | "parked" | "cancelled";
type LimitCause = "paused" | "rate_limit" | "concurrency_limit" | "group_limit" | "minute_token_limit" | "day_token_limit";
type OwnCause = "inputs" | "question" | "subtasks" | "retry" | "delay" | "no_task";
type Cause = "not_waiting" | "offered" | "unclaimed" | "all_busy" | "all_resting" | "stranded" | OwnCause | LimitCause;
type Gate = "priority_range" | "exclude_superseded" | "min_epistemic_rank" | "min_confidence" | "subject_key_patterns" | "modes" | "semantic_kinds";
type Obstacle = "" | "no_slot" | "resting" | "isolated" | "offline" | "not_listening" | "no_interest" | "cooling_down" | "own_task" | Gate | Interest;
type Interest = "capability_offer" | "domain_interests" | "fact_type_patterns";
type Filter = Record<Gate, unknown> & Record<Interest, string[]>;

interface Fact {
  fact_id: string;
  fact_type: string;
  semantic_kind: string;
  mode: string;
  source_claw_id: string;
  priority: number;
  effective_priority: number;
  ttl_seconds: number;
  effective_confidence: number | null;
  domain_tags: string[];
  need_capabilities: string[];
  parent_fact_id: string;
  causation_chain: string[];
  subject_key: string;
  supersedes: string;
  superseded_by: string;
  idempotency_key: string;
  sequence_number: number;
  after: string[];
  state: State;
  state_since: number;
  claimed_by: string | null;
  claimed_at: number | null;
  lease_expires_at: number | null;
  expires_at: number | null;
  dead_reason: Reason | "";
  attempt: number;
  max_attempts: number;
  attempts?: Attempt[];
  group?: string;
  source_key?: KeyName;
  holder_key?: KeyName;
  vote_keys?: Record<string, KeyName>;
  last_error: string;
  progress: string;
  usage?: { model?: string; input_tokens: number; output_tokens: number; cost?: number };
  budget?: { tokens: number; spent_tokens: number };
  epistemic_state: Trust;
  corroborations: string[];
  contradictions: string[];
  version: number;
}

interface KeyName {
  key_id: string;
  name: string;
}

interface Attempt {
  attempt: number;
  claw_id: string;
  worker: string;
  started_at: number;
  ended_at?: number;
  outcome?: Outcome;
  error?: string;
}

interface Rest {
  outcome: Outcome;
  error: string;
  until: number;
}

interface Limit {
  capability: string;
  starts_per_second: number;
  concurrency_per_group: number;
  tokens_per_minute?: number;
  tokens_per_day?: number;
  running: number;
}

interface Claw {
  claw_id: string;
  name: string;
  description: string;
  state: ClawState;
  reliability_score: number;
  acceptance_filter: Filter;
  max_concurrent_claims: number;
  held_claims: number;
  sockets: number;
  resting?: Rest;
  transmit_error_counter: number;
  connected_at: number;
  last_heartbeat: number;
}

interface Action {
  timestamp: number;
  action: string;
  fact_id: string;
  detail: string;
}
interface Identity {
  key_id: string;
  name: string;
  role: Role;
  space?: string;
}
interface Verdict {
  claw_id: string;
  name: string;
  obstacle: Obstacle;
  filter: Filter;
  resting?: Rest;
  held_claims: number;
  max_concurrent_claims: number;
}
interface Why {
  cause: Cause;
  until?: number;
  awaits: string[];
  questions?: string[];
  offered_to?: string;
  limit?: Limit;
  claws: Verdict[];
  more_claws: number;
}
interface Queue {
  fact_type: string;
  need_capabilities: string[];
  domain_tags: string[];
  group?: string;
  depth: number;
  fact_id: string;
  wait_seconds: number;
  cause: Cause;
}
interface Lapsing {
  fact_id: string;
  fact_type: string;
  claw_id: string;
  lapses_at: number;
}

interface Overview {
  waiting: number;
  running: number;
  dead_letters: number;
  live_claws: number;
  queues: Queue[];
  lapsing: Lapsing[];
  isolated: Claw[];
  partial: boolean;
}

interface Point {
  start: number;
  published: number;
  resolved: number;
  dead_letters: number;
  median_wait_seconds: number | null;
  longest_wait_seconds: number | null;
}

interface Schema {
  fact_type: string;
  version: string;
  description: string;
  fields: { name: string; type: string; required: boolean; description: string }[];
}

interface BusEvent {
  event_type: string;
  timestamp: number;
  fact?: Fact;
  claw_id?: string;
  detail?: string | { old_state: string; new_state: string };
}

/** A string is always shown as text. */
type Child = Node | string | number | false | null | undefined | Child[];

/** The part of the URL after #: /section/id?query */
interface Place {
  section: string;
  id: string;
  query: URLSearchParams;
}

interface Page {
  /** Reads what the page needs, and returns what draws it. That runs again each second, so that times stay true. */
  load(place: Place): Promise<() => Child>;
  /** Whether an event calls for another load. */
  concerns(event: BusEvent, place: Place): boolean;
}
