// Generated from /openapi.json by `make types`. Do not edit.

export interface paths {
    "/facts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List facts, newest first */
        get: operations["get_facts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Act: {
            act_id: string;
            timestamp: number;
            key?: components["schemas"]["KeyName"];
            action: string;
            target?: string;
            /** @description JSON, kept as it was sent */
            detail?: unknown;
        };
        Action: {
            timestamp: number;
            action: string;
            fact_id: string;
            detail: string;
        };
        Activity: {
            claw_id: string;
            activity: components["schemas"]["Action"][];
        };
        AnswerRequest: {
            answer: string;
            by?: string;
        };
        Answerer: {
            name?: string;
            key?: components["schemas"]["KeyName"];
            by_default?: boolean;
        };
        Assignment: {
            fact: components["schemas"]["Fact"];
            start_after_seconds?: number;
            borrowed?: boolean;
        };
        Attempt: {
            attempt: number;
            claw_id: string;
            worker: string;
            started_at: number;
            ended_at?: number;
            outcome?: string;
            error?: string;
            key?: components["schemas"]["KeyName"];
            usage?: components["schemas"]["Usage"];
        };
        BatchAnswer: {
            status: number;
            /** @description JSON, kept as it was sent */
            body: unknown;
        };
        BatchItem: {
            path: string;
            /** @description JSON, kept as it was sent */
            body: unknown;
        };
        BatchRequest: {
            requests: components["schemas"]["BatchItem"][];
        };
        BatchResponse: {
            responses: components["schemas"]["BatchAnswer"][];
        };
        Blob: {
            blob_id: string;
            size: number;
            sha256: string;
        };
        Budget: {
            tokens: number;
            spent_tokens: number;
        };
        Chunk: {
            text?: string;
            progress?: string;
            attempt?: number;
            cut?: boolean;
        };
        ClaimRequest: {
            claw_id: string;
            token: string;
            lease_seconds?: null | number;
        };
        Claw: {
            claw_id: string;
            name: string;
            description: string;
            /** @enum {string} */
            state: "active" | "degraded" | "isolated" | "offline";
            reliability_score: number;
            capabilities: string[];
            acceptance_filter: components["schemas"]["Filter"];
            max_concurrent_claims: number;
            transmit_error_counter: number;
            connected_at: number;
            last_heartbeat: number;
            held_claims: number;
            sockets: number;
            resting?: components["schemas"]["Rest"];
            key_id?: string;
        };
        ClawCounts: {
            total: number;
            active: number;
            connected: number;
            by_state: {
                [key: string]: number;
            };
        };
        ClawDetail: {
            claw_id: string;
            name: string;
            description: string;
            /** @enum {string} */
            state: "active" | "degraded" | "isolated" | "offline";
            reliability_score: number;
            capabilities: string[];
            acceptance_filter: components["schemas"]["Filter"];
            max_concurrent_claims: number;
            transmit_error_counter: number;
            connected_at: number;
            last_heartbeat: number;
            held_claims: number;
            sockets: number;
            resting?: components["schemas"]["Rest"];
            key_id?: string;
            held_fact_ids: string[];
        };
        ClawStatus: {
            success: boolean;
            claw_id: string;
            /** @enum {string} */
            state: "active" | "degraded" | "isolated" | "offline";
            timestamp: number;
        };
        Cleanup: {
            success: boolean;
            dry_run: boolean;
            count: number;
            more: boolean;
        };
        CleanupRequest: {
            fact_states?: ("created" | "published" | "claimed" | "resolved" | "dead")[];
            older_than_seconds?: number;
            keep_most_recent?: number;
            dry_run?: boolean;
        };
        ConnectRequest: {
            name?: string;
            description?: string;
            max_concurrent_claims?: null | number;
            lasting?: boolean;
            self_paced?: boolean;
            capability_offer?: string[];
            domain_interests?: string[];
            fact_type_patterns?: string[];
            priority_range?: number[];
            modes?: ("exclusive" | "broadcast")[];
            semantic_kinds?: ("observation" | "assertion" | "request" | "resolution" | "correction" | "signal")[];
            min_epistemic_rank?: null | number;
            min_confidence?: number;
            exclude_superseded?: null | boolean;
            subject_key_patterns?: string[];
            narrow?: boolean;
        };
        Connection: {
            claw_id: string;
            name: string;
            /** @enum {string} */
            state: "active" | "degraded" | "isolated" | "offline";
            reliability_score: number;
            token: string;
        };
        Context: {
            inputs: string[];
            history: components["schemas"]["TurnIDs"][];
            files: components["schemas"]["File"][];
        };
        Credentials: {
            claw_id: string;
            token: string;
        };
        DailyUsage: {
            day: string;
            capability: string;
            key_id: string;
            key_name: string;
            attempts: number;
            usage: components["schemas"]["Usage"];
        };
        DisconnectRequest: {
            token: string;
        };
        Draft: {
            fact_type: string;
            /** @description JSON, kept as it was sent */
            payload?: unknown;
            /** @enum {string} */
            semantic_kind?: "observation" | "assertion" | "request" | "resolution" | "correction" | "signal";
            /** @enum {string} */
            mode?: "exclusive" | "broadcast";
            priority?: null | number;
            ttl_seconds?: null | number;
            firm_ttl?: boolean;
            confidence?: null | number;
            domain_tags?: string[];
            need_capabilities?: string[];
            parent_fact_id?: string;
            causation_chain?: string[];
            subject_key?: string;
            supersedes?: string;
            schema_version?: string;
            created_at?: null | number;
            content_hash?: string;
            max_attempts?: null | number;
            idempotency_key?: string;
            delay_seconds?: number;
            after?: string[];
            max_depth?: null | number;
            group?: string;
            parent_attempt?: null | number;
            only_repeat?: boolean;
            step?: string;
            question?: components["schemas"]["Question"];
            budget_tokens?: number;
            stream?: boolean;
            files?: components["schemas"]["File"][];
            payload_file?: components["schemas"]["File"];
        };
        Error: {
            error: string;
            code: string;
        };
        Fact: {
            fact_id: string;
            fact_type: string;
            /** @enum {string} */
            semantic_kind: "observation" | "assertion" | "request" | "resolution" | "correction" | "signal";
            /** @enum {string} */
            mode: "exclusive" | "broadcast";
            /** @description JSON, kept as it was sent */
            payload: unknown;
            source_claw_id: string;
            priority: number;
            ttl_seconds: number;
            confidence: null | number;
            domain_tags: string[];
            need_capabilities: string[];
            parent_fact_id: string;
            causation_chain: string[];
            causation_depth: number;
            subject_key: string;
            supersedes: string;
            schema_version: string;
            created_at: number;
            content_hash: string;
            signature: string;
            protocol_version: string;
            sequence_number: number;
            max_attempts: number;
            idempotency_key: string;
            delay_seconds: number;
            after: string[];
            max_depth: number;
            source_key?: components["schemas"]["KeyName"];
            step?: string;
            question?: components["schemas"]["Question"];
            group?: string;
            stream?: boolean;
            files?: components["schemas"]["File"][];
            payload_file?: components["schemas"]["File"];
            /** @enum {string} */
            state: "created" | "published" | "claimed" | "resolved" | "dead";
            state_since: number;
            claimed_by: null | string;
            holder_key?: components["schemas"]["KeyName"];
            claimed_at: null | number;
            lease_expires_at: null | number;
            expires_at: null | number;
            resolved_at: null | number;
            result_fact_ids: string[];
            dead_reason: string;
            attempt: number;
            last_error: string;
            progress: string;
            effective_priority: number;
            effective_confidence: null | number;
            /** @enum {string} */
            epistemic_state: "superseded" | "refuted" | "contested" | "asserted" | "corroborated" | "consensus";
            superseded_by: string;
            corroborations: string[];
            contradictions: string[];
            version: number;
            usage?: components["schemas"]["Usage"];
            budget?: components["schemas"]["Budget"];
            waits_for?: string[];
            answered_by?: components["schemas"]["Answerer"];
            replayed_by?: string;
            redispatched_at?: number;
            attempts?: components["schemas"]["Attempt"][];
            vote_keys?: {
                [key: string]: components["schemas"]["KeyName"];
            };
        };
        FactCounts: {
            total: number;
            by_state: {
                [key: string]: number;
            };
            by_epistemic: {
                [key: string]: number;
            };
        };
        FailRequest: {
            claw_id: string;
            token: string;
            attempt?: null | number;
            usage?: components["schemas"]["Usage"];
            error?: string;
            outcome?: string;
            retry_after_seconds?: null | number;
            back_end_works?: boolean;
        };
        Field: {
            name: string;
            type: string;
            required: boolean;
            description: string;
        };
        File: {
            name: string;
            media_type?: string;
            size: number;
            sha256: string;
            blob_id: string;
            fact_id?: string;
        };
        Filter: {
            capability_offer?: string[];
            domain_interests?: string[];
            fact_type_patterns?: string[];
            priority_range?: number[];
            modes?: ("exclusive" | "broadcast")[];
            semantic_kinds?: ("observation" | "assertion" | "request" | "resolution" | "correction" | "signal")[];
            min_epistemic_rank?: null | number;
            min_confidence?: number;
            exclude_superseded?: null | boolean;
            subject_key_patterns?: string[];
            narrow?: boolean;
        };
        Health: {
            status: string;
            timestamp: number;
        };
        History: {
            step_seconds: number;
            points: components["schemas"]["Point"][];
            sampled: boolean;
        };
        Hold: {
            claw_id: string;
            token: string;
            attempt?: null | number;
            usage?: components["schemas"]["Usage"];
        };
        Identity: {
            key_id: string;
            name: string;
            /** @enum {string} */
            role: "caller" | "worker" | "reader" | "agent" | "admin";
            space?: string;
            capabilities?: string[];
            may_ask?: string[];
            expires_at?: number;
        };
        Key: {
            key_id: string;
            name: string;
            /** @enum {string} */
            role: "caller" | "worker" | "reader" | "agent" | "admin";
            space?: string;
            capabilities?: string[];
            may_ask?: string[];
            created_at: number;
            expires_at?: number;
            key?: string;
        };
        KeyName: {
            key_id: string;
            name: string;
        };
        KeyRequest: {
            name?: string;
            /** @enum {string} */
            role?: "caller" | "worker" | "reader" | "agent" | "admin";
            space?: string;
            capabilities?: string[];
            may_ask?: string[];
            expires_in_seconds?: null | number;
        };
        Lapsing: {
            fact_id: string;
            fact_type: string;
            claw_id: string;
            lapses_at: number;
        };
        Limit: {
            capability: string;
            starts_per_second: number;
            concurrency: number;
            concurrency_per_group: number;
            paused: boolean;
            running: number;
            tokens_per_minute?: number;
            tokens_per_day?: number;
        };
        LimitRequest: {
            starts_per_second?: null | number;
            concurrency?: null | number;
            concurrency_per_group?: null | number;
            paused?: null | boolean;
            tokens_per_minute?: null | number;
            tokens_per_day?: null | number;
        };
        Metrics: {
            facts: components["schemas"]["FactCounts"];
            claws: components["schemas"]["ClawCounts"];
            protocol_version: string;
            timestamp: number;
            sockets: number;
            most_urgent_wait_seconds: number;
        };
        Next: {
            fact: components["schemas"]["Fact"];
        };
        NextRequest: {
            claw_id: string;
            token: string;
            lease_seconds?: null | number;
            wait_seconds?: number;
        };
        Overview: {
            timestamp: number;
            waiting: number;
            running: number;
            dead_letters: number;
            live_claws: number;
            queues: components["schemas"]["Queue"][];
            lapsing: components["schemas"]["Lapsing"][];
            isolated: components["schemas"]["Claw"][];
            partial: boolean;
        };
        Point: {
            start: number;
            published: number;
            resolved: number;
            dead_letters: number;
            median_wait_seconds: null | number;
            longest_wait_seconds: null | number;
        };
        PublishRequest: {
            fact_type: string;
            /** @description JSON, kept as it was sent */
            payload?: unknown;
            /** @enum {string} */
            semantic_kind?: "observation" | "assertion" | "request" | "resolution" | "correction" | "signal";
            /** @enum {string} */
            mode?: "exclusive" | "broadcast";
            priority?: null | number;
            ttl_seconds?: null | number;
            firm_ttl?: boolean;
            confidence?: null | number;
            domain_tags?: string[];
            need_capabilities?: string[];
            parent_fact_id?: string;
            causation_chain?: string[];
            subject_key?: string;
            supersedes?: string;
            schema_version?: string;
            created_at?: null | number;
            content_hash?: string;
            max_attempts?: null | number;
            idempotency_key?: string;
            delay_seconds?: number;
            after?: string[];
            max_depth?: null | number;
            group?: string;
            parent_attempt?: null | number;
            only_repeat?: boolean;
            step?: string;
            question?: components["schemas"]["Question"];
            budget_tokens?: number;
            stream?: boolean;
            files?: components["schemas"]["File"][];
            payload_file?: components["schemas"]["File"];
            source_claw_id: string;
            token: string;
        };
        Question: {
            choices?: string[];
            approval?: boolean;
            deadline_seconds?: null | number;
            default?: null | string;
        };
        Queue: {
            fact_type: string;
            need_capabilities: string[];
            domain_tags: string[];
            group?: string;
            depth: number;
            fact_id: string;
            wait_seconds: number;
            /** @enum {string} */
            cause: "not_waiting" | "inputs" | "question" | "subtasks" | "retry" | "delay" | "no_task" | "paused" | "rate_limit" | "concurrency_limit" | "group_limit" | "minute_token_limit" | "day_token_limit" | "all_resting" | "offered" | "unclaimed" | "all_busy" | "stranded";
        };
        Receipt: {
            success: boolean;
            fact_id: string;
            /** @enum {string} */
            state?: "created" | "published" | "claimed" | "resolved" | "dead";
            claimed_by?: string;
            attempt?: number;
            lease_expires_at?: number;
            already_held?: boolean;
            result_fact_ids?: string[];
            /** @enum {string} */
            epistemic_state?: "superseded" | "refuted" | "contested" | "asserted" | "corroborated" | "consensus";
            next?: components["schemas"]["Assignment"];
            waits?: boolean;
            waited_seconds?: number;
            rest_seconds?: number;
        };
        RenewRequest: {
            claw_id: string;
            token: string;
            attempt?: null | number;
            usage?: components["schemas"]["Usage"];
            lease_seconds?: null | number;
            progress?: string;
            chunks?: components["schemas"]["Chunk"][];
            sequence?: number;
        };
        ResolveRequest: {
            claw_id: string;
            token: string;
            attempt?: null | number;
            usage?: components["schemas"]["Usage"];
            result_facts?: components["schemas"]["Draft"][];
            next?: boolean;
        };
        Rest: {
            outcome: string;
            error: string;
            until: number;
        };
        Schedule: {
            name: string;
            cron?: string;
            time_zone?: string;
            every_seconds?: number;
            task: components["schemas"]["Draft"];
            overlap?: boolean;
            skip_missed?: boolean;
            state: string;
            next_at?: number;
            key?: components["schemas"]["KeyName"];
            source_claw_id: string;
            fired: number;
            skipped: number;
            missed: number;
            last_fact_id?: string;
            last_fired_at?: number;
            last_skipped_at?: number;
            last_skip_reason?: string;
        };
        ScheduleRequest: {
            cron?: string;
            time_zone?: string;
            every_seconds?: number;
            task: components["schemas"]["Draft"];
            overlap?: boolean;
            skip_missed?: boolean;
            replace?: boolean;
        };
        Schema: {
            fact_type: string;
            version: string;
            description: string;
            /** @description JSON, kept as it was sent */
            schema: unknown;
            auto_supersede: boolean;
            fields: components["schemas"]["Field"][];
            required_payload_fields: string[];
        };
        SchemaRequest: {
            version: string;
            description?: string;
            /** @description JSON, kept as it was sent */
            schema: unknown;
            auto_supersede?: boolean;
        };
        Skill: {
            capability: string;
            description: string;
        };
        Space: {
            name: string;
            space_id: string;
            created_at: number;
            deleting?: boolean;
        };
        Stats: {
            facts: components["schemas"]["FactCounts"];
            claws: components["schemas"]["ClawCounts"];
            protocol_version: string;
        };
        StreamPage: {
            chunks: components["schemas"]["Chunk"][];
            next: number;
            ended: boolean;
        };
        TurnIDs: {
            task: string;
            results: string[];
        };
        Upload: {
            blob_id: string;
            url: string;
            headers: {
                [key: string]: string;
            };
        };
        UploadRequest: {
            size: number;
            sha256: string;
        };
        Usage: {
            model?: string;
            input_tokens: number;
            output_tokens: number;
            cost?: number;
        };
        ValidateRequest: {
            /** @description JSON, kept as it was sent */
            payload: unknown;
        };
        Validation: {
            valid: boolean;
            errors: string[];
            fact_type: string;
            schema_version: string;
        };
        Verdict: {
            claw_id: string;
            name: string;
            /** @enum {string} */
            obstacle: "" | "no_slot" | "resting" | "isolated" | "offline" | "cooling_down" | "own_task" | "domain_interests" | "fact_type_patterns" | "capability_offer" | "priority_range" | "exclude_superseded" | "min_epistemic_rank" | "min_confidence" | "subject_key_patterns" | "modes" | "semantic_kinds" | "not_listening" | "no_interest";
            filter: components["schemas"]["Filter"];
            resting?: components["schemas"]["Rest"];
            held_claims: number;
            max_concurrent_claims: number;
        };
        WaitRequest: {
            attempt?: null | number;
            for: string;
            stop?: boolean;
        };
        Webhook: {
            signing_secret: string;
            waiting: number;
            last_sent_at?: number;
            last_error?: string;
        };
        Why: {
            fact_id: string;
            /** @enum {string} */
            cause: "not_waiting" | "inputs" | "question" | "subtasks" | "retry" | "delay" | "no_task" | "paused" | "rate_limit" | "concurrency_limit" | "group_limit" | "minute_token_limit" | "day_token_limit" | "all_resting" | "offered" | "unclaimed" | "all_busy" | "stranded";
            until?: number;
            awaits: string[];
            questions?: string[];
            offered_to?: string;
            limit?: components["schemas"]["Limit"];
            claws: components["schemas"]["Verdict"][];
            more_claws: number;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    get_facts: {
        parameters: {
            query?: {
                /** @description A type, or a glob such as code.* */
                fact_type?: string;
                /** @description created, published, claimed, resolved, dead or expired */
                state?: string;
                /** @description The publisher */
                source_claw_id?: string;
                /** @description The claw that holds the claim, or finished under it */
                claimed_by?: string;
                /** @description The parent */
                parent_fact_id?: string;
                /** @description 0 to 1; a fact without a confidence passes */
                min_confidence?: number;
                /** @description Leave out superseded facts */
                exclude_superseded?: boolean;
                /** @description Only exclusive requests and observations */
                only_tasks?: boolean;
                /** @description Only those that need it */
                capability?: string;
                /** @description Only those of this group */
                group?: string;
                /** @description 1 to 1000; 100 by default */
                limit?: number;
                /** @description Where the page starts, from the Link header of the page before */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OK */
            200: {
                headers: {
                    /** @description Leads to the next page, with rel="next" */
                    Link?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Fact"][];
                };
            };
            /** @description A refusal: what is wrong, and what to do */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Error"];
                };
            };
        };
    };
}
