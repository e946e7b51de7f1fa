"""The bus's JSON, generated from /openapi.json by `make wire`. Do not edit."""

from typing import Any, Literal, NotRequired, TypedDict


class AnswerRequest(TypedDict):
    answer: str
    by: NotRequired[str]


class BatchItem(TypedDict):
    path: str
    body: Any


class BatchRequest(TypedDict):
    requests: list[BatchItem]


class BatchAnswer(TypedDict):
    status: int
    body: Any


class BatchResponse(TypedDict):
    responses: list[BatchAnswer]


class Connection(TypedDict):
    claw_id: str
    name: str
    state: Literal["active", "degraded", "isolated", "offline"]
    reliability_score: float
    token: str


class ConnectRequest(TypedDict):
    name: NotRequired[str]
    description: NotRequired[str]
    max_concurrent_claims: NotRequired[int | None]
    lasting: NotRequired[bool]
    self_paced: NotRequired[bool]
    capability_offer: NotRequired[list[str]]
    domain_interests: NotRequired[list[str]]
    fact_type_patterns: NotRequired[list[str]]
    priority_range: NotRequired[list[int]]
    modes: NotRequired[list[Literal["exclusive", "broadcast"]]]
    semantic_kinds: NotRequired[list[Literal["observation", "assertion", "request", "resolution", "correction", "signal"]]]
    min_epistemic_rank: NotRequired[int | None]
    min_confidence: NotRequired[float]
    exclude_superseded: NotRequired[bool | None]
    subject_key_patterns: NotRequired[list[str]]
    narrow: NotRequired[bool]


class TurnIDs(TypedDict):
    task: str
    results: list[str]


class File(TypedDict):
    name: str
    media_type: NotRequired[str]
    size: int
    sha256: str
    blob_id: str
    fact_id: NotRequired[str]


class Context(TypedDict):
    inputs: list[str]
    history: list[TurnIDs]
    files: list[File]


class Question(TypedDict):
    choices: NotRequired[list[str]]
    approval: NotRequired[bool]
    deadline_seconds: NotRequired[float | None]
    default: NotRequired[str | None]


class Draft(TypedDict):
    fact_type: str
    payload: NotRequired[Any]
    semantic_kind: NotRequired[Literal["observation", "assertion", "request", "resolution", "correction", "signal"]]
    mode: NotRequired[Literal["exclusive", "broadcast"]]
    priority: NotRequired[int | None]
    ttl_seconds: NotRequired[float | None]
    firm_ttl: NotRequired[bool]
    confidence: NotRequired[float | None]
    domain_tags: NotRequired[list[str]]
    need_capabilities: NotRequired[list[str]]
    parent_fact_id: NotRequired[str]
    causation_chain: NotRequired[list[str]]
    subject_key: NotRequired[str]
    supersedes: NotRequired[str]
    schema_version: NotRequired[str]
    created_at: NotRequired[float | None]
    content_hash: NotRequired[str]
    max_attempts: NotRequired[int | None]
    idempotency_key: NotRequired[str]
    delay_seconds: NotRequired[float]
    after: NotRequired[list[str]]
    max_depth: NotRequired[int | None]
    group: NotRequired[str]
    parent_attempt: NotRequired[int | None]
    only_repeat: NotRequired[bool]
    step: NotRequired[str]
    question: NotRequired[Question]
    budget_tokens: NotRequired[int]
    stream: NotRequired[bool]
    files: NotRequired[list[File]]
    payload_file: NotRequired[File]


class KeyName(TypedDict):
    key_id: str
    name: str


class Usage(TypedDict):
    model: NotRequired[str]
    input_tokens: int
    output_tokens: int
    cost: NotRequired[float]


class Budget(TypedDict):
    tokens: int
    spent_tokens: int


class Answerer(TypedDict):
    name: NotRequired[str]
    key: NotRequired[KeyName]
    by_default: NotRequired[bool]


class Attempt(TypedDict):
    attempt: int
    claw_id: str
    worker: str
    started_at: float
    ended_at: NotRequired[float]
    outcome: NotRequired[str]
    error: NotRequired[str]
    key: NotRequired[KeyName]
    usage: NotRequired[Usage]


class Fact(TypedDict):
    fact_id: str
    fact_type: str
    semantic_kind: Literal["observation", "assertion", "request", "resolution", "correction", "signal"]
    mode: Literal["exclusive", "broadcast"]
    payload: Any
    source_claw_id: str
    priority: int
    ttl_seconds: float
    confidence: float | None
    domain_tags: list[str]
    need_capabilities: list[str]
    parent_fact_id: str
    causation_chain: list[str]
    causation_depth: int
    subject_key: str
    supersedes: str
    schema_version: str
    created_at: float
    content_hash: str
    signature: str
    protocol_version: str
    sequence_number: int
    max_attempts: int
    idempotency_key: str
    delay_seconds: float
    after: list[str]
    max_depth: int
    source_key: NotRequired[KeyName]
    step: NotRequired[str]
    question: NotRequired[Question]
    group: NotRequired[str]
    stream: NotRequired[bool]
    files: NotRequired[list[File]]
    payload_file: NotRequired[File]
    state: Literal["created", "published", "claimed", "resolved", "dead"]
    state_since: float
    claimed_by: str | None
    holder_key: NotRequired[KeyName]
    claimed_at: float | None
    lease_expires_at: float | None
    expires_at: float | None
    resolved_at: float | None
    result_fact_ids: list[str]
    dead_reason: str
    attempt: int
    last_error: str
    progress: str
    effective_priority: int
    effective_confidence: float | None
    epistemic_state: Literal["superseded", "refuted", "contested", "asserted", "corroborated", "consensus"]
    superseded_by: str
    corroborations: list[str]
    contradictions: list[str]
    version: int
    usage: NotRequired[Usage]
    budget: NotRequired[Budget]
    waits_for: NotRequired[list[str]]
    answered_by: NotRequired[Answerer]
    replayed_by: NotRequired[str]
    redispatched_at: NotRequired[float]
    attempts: NotRequired[list[Attempt]]
    vote_keys: NotRequired[dict[str, KeyName]]


class FailRequest(TypedDict):
    claw_id: str
    token: str
    attempt: NotRequired[int | None]
    usage: NotRequired[Usage]
    error: NotRequired[str]
    outcome: NotRequired[str]
    retry_after_seconds: NotRequired[float | None]
    back_end_works: NotRequired[bool]


class Filter(TypedDict):
    capability_offer: NotRequired[list[str]]
    domain_interests: NotRequired[list[str]]
    fact_type_patterns: NotRequired[list[str]]
    priority_range: NotRequired[list[int]]
    modes: NotRequired[list[Literal["exclusive", "broadcast"]]]
    semantic_kinds: NotRequired[list[Literal["observation", "assertion", "request", "resolution", "correction", "signal"]]]
    min_epistemic_rank: NotRequired[int | None]
    min_confidence: NotRequired[float]
    exclude_superseded: NotRequired[bool | None]
    subject_key_patterns: NotRequired[list[str]]
    narrow: NotRequired[bool]


class Assignment(TypedDict):
    fact: Fact
    start_after_seconds: NotRequired[float]
    borrowed: NotRequired[bool]


class Receipt(TypedDict):
    success: bool
    fact_id: str
    state: NotRequired[Literal["created", "published", "claimed", "resolved", "dead"]]
    claimed_by: NotRequired[str]
    attempt: NotRequired[int]
    lease_expires_at: NotRequired[float]
    already_held: NotRequired[bool]
    result_fact_ids: NotRequired[list[str]]
    epistemic_state: NotRequired[Literal["superseded", "refuted", "contested", "asserted", "corroborated", "consensus"]]
    next: NotRequired[Assignment]
    waits: NotRequired[bool]
    waited_seconds: NotRequired[float]
    rest_seconds: NotRequired[float]


class Chunk(TypedDict):
    text: NotRequired[str]
    progress: NotRequired[str]
    attempt: NotRequired[int]
    cut: NotRequired[bool]


class StreamPage(TypedDict):
    chunks: list[Chunk]
    next: int
    ended: bool


class Upload(TypedDict):
    blob_id: str
    url: str
    headers: dict[str, str]
