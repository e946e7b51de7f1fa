AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: factbus, a coordination bus for fleets of AI agents

Parameters:
  RequestsPerSecond:
    Description: REST requests a second for each route, above which the gateway answers 429. It caps a runaway bill.
    Type: Number
    Default: 100
    MinValue: 1
  FramesPerSecond:
    Description: The same for each route of the WebSocket API.
    Type: Number
    Default: 500
    MinValue: 1
  Shards:
    Description: How many ways the busiest index keys are split. Each carries about 500 tasks a second. Never lower it.
    Type: Number
    Default: 4
    MinValue: 4
    MaxValue: 100
  SweeperMemory:
    Description: The sweeper's memory in MB. Each 1769 bring a processor, and one instance does all the deadlines.
    Type: Number
    Default: 1769
    MinValue: 256
    MaxValue: 10240
  LogDays:
    Description: How long logs are kept.
    Type: Number
    Default: 14
    AllowedValues: [1, 3, 7, 14, 30, 90, 365]
  AlarmEmail:
    Description: Where alarms go. Without an address there are none.
    Type: String
    Default: ""
  MonthlyBudget:
    Description: US dollars a month for the whole account. AlarmEmail is told when that is spent, or is forecast to be. 0 for none.
    Type: Number
    Default: 0
    MinValue: 0
  DynamoDbEndpoint:
    Description: Only for `sam local`, where the table is in an emulator.
    Type: String
    Default: ""
  # The settings of `factbus serve`. An empty one keeps its default.
  RateLimit: {Type: String, Default: "", AllowedPattern: '\d*', Description: Facts a second that one claw may publish to one instance. 0 for no limit.}
  Lease: {Type: String, Default: "", AllowedPattern: '|[1-9]\d*[smhd]?', Description: "How long a claim lasts, such as 15m."}
  KeepFacts: {Type: String, Default: "", AllowedPattern: '|[1-9]\d*[smhd]?', Description: "How long a fact is kept after its end, such as 7d."}
  KeepClaws: {Type: String, Default: "", AllowedPattern: '|[1-9]\d*[smhd]?', Description: "How long a silent claw is kept, such as 30d."}
  ConsensusQuorum: {Type: String, Default: "", AllowedPattern: '|[1-9]\d*', Description: The votes that make a consensus.}
  RefutationQuorum: {Type: String, Default: "", AllowedPattern: '|[1-9]\d*', Description: The votes that refute a fact.}
  Schemas: {Type: String, Default: "", AllowedValues: ["", open, warn, strict], Description: What happens to a type without a schema.}
  Paced: {Type: String, Default: "", AllowedValues: ["", "true", "false"], Description: Offer each task to one claw at a time.}
  Notify:
    Description: The webhook for new questions and dead letters. After a blank, SPACE=URL names another space's.
    Type: String
    Default: ""
    NoEcho: true
    AllowedPattern: '( *([a-z0-9][a-z0-9_-]*=)?https?://[^ ]+( |$))*'
    ConstraintDescription: must be a URL, or several as SPACE=URL with blanks between

Rules:
  ABudgetTellsSomebody:
    RuleCondition: !Not [!Equals [!Ref MonthlyBudget, "0"]]
    Assertions: [{Assert: !Not [!Equals [!Ref AlarmEmail, ""]], AssertDescription: MonthlyBudget needs an AlarmEmail.}]

Conditions:
  HasBudget: !Not [!Equals [!Ref MonthlyBudget, "0"]]
  HasAlarms: !Not [!Equals [!Ref AlarmEmail, ""]]

Globals:
  Function:
    Runtime: provided.al2023
    Architectures: [arm64]
    Handler: bootstrap
    MemorySize: 256
    Timeout: 28 # API Gateway waits for 29
    LoggingConfig: {LogGroup: !Ref Logs, LogFormat: JSON, SystemLogLevel: WARN} # no lines for a call that went well
    Environment:
      Variables:
        FACTBUS_DYNAMODB: !Ref Table
        FACTBUS_DYNAMODB_ENDPOINT: !Ref DynamoDbEndpoint
        FACTBUS_BUCKET: !Ref Files
        FACTBUS_SHARDS: !Ref Shards
        FACTBUS_SOCKETS_URL: !Sub https://${SocketApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}/bus
        FACTBUS_RATE_LIMIT: !Ref RateLimit
        FACTBUS_LEASE: !Ref Lease
        FACTBUS_KEEP_FACTS: !Ref KeepFacts
        FACTBUS_KEEP_CLAWS: !Ref KeepClaws
        FACTBUS_CONSENSUS_QUORUM: !Ref ConsensusQuorum
        FACTBUS_REFUTATION_QUORUM: !Ref RefutationQuorum
        FACTBUS_SCHEMAS: !Ref Schemas
        FACTBUS_PACED: !Ref Paced
        FACTBUS_NOTIFY: !Ref Notify

Resources:
  # ---- The REST routes. Each is there twice, since a key may stand in the path.
  # Whoever reads a fact applies its deadline, which may write, and may list the claws that it queues for.

  ConnectFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/connect
      Policies: [!Ref MayRead, !Ref MayWrite]
      Events:
        Connect: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/claws/connect"}}
        ConnectKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/claws/connect"}}

  DisconnectFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/disconnect
      Policies: [!Ref MayRead, !Ref MayWrite, !Ref MayDelete]
      Events:
        Disconnect: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/claws/{id}/disconnect"}}
        DisconnectKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/claws/{id}/disconnect"}}

  HeartbeatFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/heartbeat
      Policies: [!Ref MayRead, !Ref MayWrite]
      Events:
        Heartbeat: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/claws/{id}/heartbeat"}}
        HeartbeatKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/claws/{id}/heartbeat"}}

  PublishFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/publish
      Policies: [!Ref MayRead, !Ref MayWrite]
      Events:
        Facts: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts"}}
        FactsKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts"}}

  QueryFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/query
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Facts: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/facts"}}
        FactsKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/facts"}}
        GetFact: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/facts/{id}"}}
        GetFactKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/facts/{id}"}}
        Context: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/facts/{id}/context"}}
        ContextKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/facts/{id}/context"}}
        Tree: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/facts/{id}/tree"}}
        TreeKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/facts/{id}/tree"}}
        Stream: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/facts/{id}/stream"}}
        StreamKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/facts/{id}/stream"}}
        TreeUsage: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/facts/{id}/usage"}}
        TreeUsageKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/facts/{id}/usage"}}

  ClaimFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/claim
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Claim: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts/{id}/claim"}}
        ClaimKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts/{id}/claim"}}

  NextFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/next
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Next: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/claims/next"}}
        NextKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/claims/next"}}

  RenewFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/renew
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Renew: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts/{id}/renew"}}
        RenewKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts/{id}/renew"}}
        Wait: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts/{id}/wait"}}
        WaitKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts/{id}/wait"}}

  ReleaseFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/release
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Release: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts/{id}/release"}}
        ReleaseKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts/{id}/release"}}

  FailFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/fail
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Fail: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts/{id}/fail"}}
        FailKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts/{id}/fail"}}

  ResolveFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/resolve
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Resolve: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts/{id}/resolve"}}
        ResolveKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts/{id}/resolve"}}
        Answer: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts/{id}/answer"}}
        AnswerKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts/{id}/answer"}}

  CancelFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/cancel
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite, !Ref MayDelete]
      Events:
        Cancel: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts/{id}/cancel"}}
        CancelKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts/{id}/cancel"}}
        Retry: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts/{id}/retry"}}
        RetryKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts/{id}/retry"}}

  ValidateFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/validate
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Corroborate: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts/{id}/corroborate"}}
        CorroborateKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts/{id}/corroborate"}}
        Contradict: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/facts/{id}/contradict"}}
        ContradictKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/facts/{id}/contradict"}}

  BatchFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/batch
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite, !Ref MayDelete]
      Events:
        Batch: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/batch"}}
        BatchKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/batch"}}

  FilesFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/files
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite, !Ref MayCarryFiles]
      Events:
        Begin: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/blobs"}}
        BeginKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/blobs"}}
        Finish: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/blobs/{id}/finish"}}
        FinishKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/blobs/{id}/finish"}}
        Download: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/facts/{id}/files/{blob}"}}
        DownloadKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/facts/{id}/files/{blob}"}}

  SchemasFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/schemas
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Schemas: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/schemas"}}
        SchemasKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/schemas"}}
        GetSchema: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/schemas/{id}"}}
        GetSchemaKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/schemas/{id}"}}
        PutSchema: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: put, Path: "/schemas/{id}"}}
        PutSchemaKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: put, Path: "/k/{key}/schemas/{id}"}}
        Validate: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/schemas/{id}/validate"}}
        ValidateKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/schemas/{id}/validate"}}

  StatusFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/status
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Health: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/health"}}
        HealthKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/health"}}
        Stats: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/stats"}}
        StatsKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/stats"}}
        Claws: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/claws"}}
        ClawsKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/claws"}}
        Claw: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/claws/{id}"}}
        ClawKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/claws/{id}"}}
        Limits: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/limits"}}
        LimitsKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/limits"}}
        Usage: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/usage"}}
        UsageKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/usage"}}
        Schedules: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/schedules"}}
        SchedulesKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/schedules"}}
        Capabilities: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/capabilities"}}
        CapabilitiesKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/capabilities"}}
        Capability: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/capabilities/{id}"}}
        CapabilityKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/capabilities/{id}"}}
        Why: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/facts/{id}/why"}}
        WhyKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/facts/{id}/why"}}
        Whoami: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/whoami"}}
        WhoamiKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/whoami"}}
        Overview: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/overview"}}
        OverviewKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/overview"}}
        History: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/history"}}
        HistoryKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/history"}}
        Activity: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/claws/{id}/activity"}}
        ActivityKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/claws/{id}/activity"}}

  A2aFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/a2a
      Policies: [!Ref MayCarryFiles, !Ref MayRead, !Ref MayList, !Ref MayWrite, !Ref MayDelete]
      Events:
        Call: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/a2a"}}
        CallKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/a2a"}}
        CallOne: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/a2a/{id}"}}
        CallOneKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/a2a/{id}"}}
        Card: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/.well-known/agent-card.json"}}
        CardKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/.well-known/agent-card.json"}}
        CardAll: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/a2a/.well-known/agent-card.json"}}
        CardAllKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/a2a/.well-known/agent-card.json"}}
        CardOne: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/a2a/{id}/.well-known/agent-card.json"}}
        CardOneKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/a2a/{id}/.well-known/agent-card.json"}}

  McpFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/mcp
      Policies: [!Ref MayCarryFiles, !Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Call: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/mcp/{id}"}}
        CallKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: post, Path: "/k/{key}/mcp/{id}"}}
        Stream: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/mcp/{id}"}}
        StreamKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/mcp/{id}"}}

  DashboardFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/dashboard
      MemorySize: 128
      Policies: [!Ref MayRead, !Ref MayWrite]
      Events:
        Page: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/"}}
        PageKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}"}}
        Assets: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/assets/{file+}"}}
        AssetsKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/assets/{file+}"}}
        OpenApi: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/openapi.json"}}
        OpenApiKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/openapi.json"}}

  MetricsFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/metrics
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite]
      Events:
        Metrics: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/metrics"}}
        MetricsKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: get, Path: "/k/{key}/metrics"}}

  AdminFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/admin
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite, !Ref MayDelete, !Ref MayChangeKeys]
      Events:
        Admin: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: any, Path: "/admin/{proxy+}"}}
        AdminKeyed: {Type: Api, Properties: {RestApiId: !Ref RestApi, Method: any, Path: "/k/{key}/admin/{proxy+}"}}

  RestApi: # It keeps no access log, because a path may hold a key.
    Type: AWS::Serverless::Api
    Properties:
      StageName: bus
      OpenApiVersion: 3.0.1 # without this, SAM adds a second stage that has no throttle
      EndpointConfiguration: {Type: REGIONAL}
      AlwaysDeploy: true
      DisableExecuteApiEndpoint: false # it is the origin. Without this line cfn-lint leaves out the routes.
      BinaryMediaTypes: ["*~1*"] # bodies pass as they were sent, and a large answer can go in base64
      MethodSettings:
        - {ResourcePath: /*, HttpMethod: "*", ThrottlingRateLimit: !Ref RequestsPerSecond, ThrottlingBurstLimit: !Ref RequestsPerSecond}
      GatewayResponses:
        MISSING_AUTHENTICATION_TOKEN: # which is what the gateway calls an unknown route
          StatusCode: 404
          ResponseTemplates:
            application/json: '{"error":"there is no such route; check the method and the URL of the bus","code":"not_found"}'
        THROTTLED:
          StatusCode: 429
          ResponseParameters: {Headers: {Retry-After: "'1'"}}
          ResponseTemplates:
            application/json: '{"error":"the bus is at its limit of requests a second; wait a second and send this one again","code":"rate_limited"}'
        REQUEST_TOO_LARGE:
          StatusCode: 413
          ResponseTemplates:
            application/json: '{"error":"the request is over the limit of 2 MiB; send less at once","code":"too_large"}'
        DEFAULT_4XX: # The gateway's own message may quote the Authorization header.
          ResponseTemplates:
            application/json: '{"error":"the gateway refused the request; check the method and the URL of the bus","code":"invalid"}'
        DEFAULT_5XX:
          StatusCode: 503
          ResponseParameters: {Headers: {Retry-After: "'1'"}}
          ResponseTemplates:
            application/json: '{"error":"the bus did not answer; try again shortly","code":"unavailable"}'

  # ---- The sockets

  SocketApi:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Sub ${AWS::StackName}-sockets
      ProtocolType: WEBSOCKET
      RouteSelectionExpression: $request.body.action
  SocketStage:
    Type: AWS::ApiGatewayV2::Stage
    DependsOn: [SocketOpenRoute, SocketFrameRoute, SocketCloseRoute]
    Properties:
      ApiId: !Ref SocketApi
      StageName: bus
      AutoDeploy: true
      DefaultRouteSettings: {ThrottlingRateLimit: !Ref FramesPerSecond, ThrottlingBurstLimit: !Ref FramesPerSecond}

  SocketOpenFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/socket-open
      MemorySize: 128
      Policies: [!Ref MayRead, !Ref MayWrite]
  SocketOpenRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties: {ApiId: !Ref SocketApi, RouteKey: $connect, Target: !Sub "integrations/${SocketOpenIntegration}"}
  SocketOpenIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref SocketApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${SocketOpenFunction.Arn}/invocations
  SocketOpenPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref SocketOpenFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${SocketApi}/*/$connect

  SocketFrameFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/socket-frame
      MemorySize: 128
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite, !Ref MayDelete, !Ref MayPost]
  SocketFrameRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties: {ApiId: !Ref SocketApi, RouteKey: $default, Target: !Sub "integrations/${SocketFrameIntegration}"}
  SocketFrameIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref SocketApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${SocketFrameFunction.Arn}/invocations
  SocketFramePermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref SocketFrameFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${SocketApi}/*/$default

  SocketCloseFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/socket-close
      MemorySize: 128
      Policies: [!Ref MayRead, !Ref MayWrite, !Ref MayDelete]
  SocketCloseRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties: {ApiId: !Ref SocketApi, RouteKey: $disconnect, Target: !Sub "integrations/${SocketCloseIntegration}"}
  SocketCloseIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref SocketApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${SocketCloseFunction.Arn}/invocations
  SocketClosePermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref SocketCloseFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${SocketApi}/*/$disconnect

  # ---- What follows from changes, and from time

  FanoutFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/fanout
      Timeout: 60
      Policies:
        - !Ref MayRead
        - !Ref MayList
        - !Ref MayWrite
        - !Ref MayDelete
        - !Ref MayPost
        - Statement:
            - Effect: Allow
              Action: [dynamodb:DescribeStream, dynamodb:GetRecords, dynamodb:GetShardIterator, dynamodb:ListStreams]
              Resource: !GetAtt Table.StreamArn
            - {Effect: Allow, Action: [sqs:SendMessage], Resource: !GetAtt FailedBatches.Arn}
  FanoutSource: # SAM's own DynamoDB event would let the function read every stream in the account.
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref FanoutFunction
      EventSourceArn: !GetAtt Table.StreamArn
      StartingPosition: TRIM_HORIZON
      BatchSize: 100
      ParallelizationFactor: 4 # each item's records stay in order
      FunctionResponseTypes: [ReportBatchItemFailures]
      BisectBatchOnFunctionError: true
      MaximumRetryAttempts: 8
      DestinationConfig: {OnFailure: {Destination: !GetAtt FailedBatches.Arn}}
      FilterCriteria:
        Filters:
          - Pattern: '{"dynamodb":{"Keys":{"pk":{"S":[{"prefix":"head/"},{"prefix":"claw/"},{"prefix":"limit/"},{"prefix":"key/"},{"prefix":"keyring"}]}}}}'
  FailedBatches:
    Type: AWS::SQS::Queue
    Properties: {MessageRetentionPeriod: 1209600, SqsManagedSseEnabled: true}

  SweeperFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/functions/sweeper
      MemorySize: !Ref SweeperMemory
      Timeout: 60
      Policies: [!Ref MayRead, !Ref MayList, !Ref MayWrite, !Ref MayDelete, !Ref MayPost, !Ref MayDeleteFiles]
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60} # the next minute's call is the retry
      Events:
        Tick: {Type: Schedule, Properties: {Schedule: rate(1 minute)}}

  # ---- One URL for both gateways

  Edge:
    Type: AWS::CloudFront::Distribution
    Properties:
      DistributionConfig:
        Enabled: true
        Comment: !Ref AWS::StackName
        HttpVersion: http2
        Origins:
          - Id: RestApi
            DomainName: !Sub ${RestApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}
            OriginPath: /bus
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginSSLProtocols: [TLSv1.2], OriginKeepaliveTimeout: 60}
          - Id: SocketApi
            DomainName: !Sub ${SocketApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}
            CustomOriginConfig: {OriginProtocolPolicy: https-only, OriginSSLProtocols: [TLSv1.2]}
        DefaultCacheBehavior:
          TargetOriginId: RestApi
          ViewerProtocolPolicy: https-only
          AllowedMethods: [GET, HEAD, OPTIONS, PUT, PATCH, POST, DELETE]
          CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad # CachingDisabled
          OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac # AllViewerExceptHostHeader
        CacheBehaviors:
          - PathPattern: /ws/*
            TargetOriginId: SocketApi
            ViewerProtocolPolicy: https-only
            CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad
            OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac
            FunctionAssociations: [{EventType: viewer-request, FunctionARN: !GetAtt SocketPath.FunctionARN}]
          # One ? for each character of a key. A * would also catch other routes.
          - PathPattern: /k/??????????????????????????????/ws/*
            TargetOriginId: SocketApi
            ViewerProtocolPolicy: https-only
            CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad
            OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac
            FunctionAssociations: [{EventType: viewer-request, FunctionARN: !GetAtt SocketPath.FunctionARN}]
          # The dashboard's files, whose paths change with their content. A first visit then wakes no function for each.
          - PathPattern: /assets/*
            TargetOriginId: RestApi
            ViewerProtocolPolicy: https-only
            Compress: true
            CachePolicyId: 658327ea-f89d-4fab-a63d-7e88639e58f6 # CachingOptimized
          - PathPattern: "*/agent-card.json"
            TargetOriginId: RestApi
            ViewerProtocolPolicy: https-only
            CachePolicyId: 4135ea2d-6df8-44a3-9df3-4b5a84be39ad
            OriginRequestPolicyId: b689b0a8-53d0-40ab-baf2-68738e2966ac
            FunctionAssociations: [{EventType: viewer-request, FunctionARN: !GetAtt CardHost.FunctionARN}]
        CustomErrorResponses: # or a refusal would be cached, and given to others
          - {ErrorCode: 400, ErrorCachingMinTTL: 0}
          - {ErrorCode: 403, ErrorCachingMinTTL: 0}
          - {ErrorCode: 404, ErrorCachingMinTTL: 0}
          - {ErrorCode: 405, ErrorCachingMinTTL: 0}
          - {ErrorCode: 414, ErrorCachingMinTTL: 0}
          - {ErrorCode: 500, ErrorCachingMinTTL: 0}
          - {ErrorCode: 501, ErrorCachingMinTTL: 0}
          - {ErrorCode: 502, ErrorCachingMinTTL: 0}
          - {ErrorCode: 503, ErrorCachingMinTTL: 0}
          - {ErrorCode: 504, ErrorCachingMinTTL: 0}
  CardHost:
    Type: AWS::CloudFront::Function
    Properties:
      Name: !Sub ${AWS::StackName}-${AWS::Region}-card-host
      AutoPublish: true
      FunctionConfig: {Runtime: cloudfront-js-2.0, Comment: An A2A card must name the host that its reader asked}
      FunctionCode: |
        function handler(event) {
          var request = event.request;
          request.headers['x-forwarded-host'] = {value: request.headers.host.value};
          return request;
        }
  SocketPath:
    Type: AWS::CloudFront::Function
    Properties:
      Name: !Sub ${AWS::StackName}-${AWS::Region}-socket-path
      AutoPublish: true
      FunctionConfig: {Runtime: cloudfront-js-2.0, Comment: A WebSocket API refuses any path after its stage}
      FunctionCode: |
        function handler(event) {
          var request = event.request;
          var parts = request.uri.match(/^(?:\/k\/([^\/]+))?\/ws\/([^\/]+)$/);
          if (parts) {
            request.uri = '/bus';
            request.querystring = {claw_id: {value: parts[2]}};
            if (parts[1]) request.headers.authorization = {value: 'Bearer ' + parts[1]};
          }
          return request;
        }

  # ---- The data

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      StreamSpecification: {StreamViewType: NEW_AND_OLD_IMAGES}
      KeySchema: [{AttributeName: pk, KeyType: HASH}]
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: p0, AttributeType: S}
        - {AttributeName: s0, AttributeType: S}
        - {AttributeName: p1, AttributeType: S}
        - {AttributeName: s1, AttributeType: S}
        - {AttributeName: p2, AttributeType: S}
        - {AttributeName: s2, AttributeType: S}
        - {AttributeName: p3, AttributeType: S}
        - {AttributeName: s3, AttributeType: S}
        - {AttributeName: p4, AttributeType: S}
        - {AttributeName: s4, AttributeType: S}
        - {AttributeName: p5, AttributeType: S}
        - {AttributeName: s5, AttributeType: S}
        - {AttributeName: p6, AttributeType: S}
        - {AttributeName: s6, AttributeType: S}
      GlobalSecondaryIndexes:
        - IndexName: index0 # the log
          KeySchema: [{AttributeName: p0, KeyType: HASH}, {AttributeName: s0, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: index1 # by type
          KeySchema: [{AttributeName: p1, KeyType: HASH}, {AttributeName: s1, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: index2 # ready
          KeySchema: [{AttributeName: p2, KeyType: HASH}, {AttributeName: s2, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: index3 # due
          KeySchema: [{AttributeName: p3, KeyType: HASH}, {AttributeName: s3, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: index4 # by parent
          KeySchema: [{AttributeName: p4, KeyType: HASH}, {AttributeName: s4, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: index5 # by root
          KeySchema: [{AttributeName: p5, KeyType: HASH}, {AttributeName: s5, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: index6 # the catalog
          KeySchema: [{AttributeName: p6, KeyType: HASH}, {AttributeName: s6, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}

  Files:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption: {ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]}
      PublicAccessBlockConfiguration: {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      OwnershipControls: {Rules: [{ObjectOwnership: BucketOwnerEnforced}]}
  FilesPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Files
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: ["s3:*"]
            Resource: [!GetAtt Files.Arn, !Sub "${Files.Arn}/*"]
            Condition: {Bool: {"aws:SecureTransport": "false"}}

  Logs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogDays}

  # ---- What a function may do. A transaction needs the permissions of its parts.

  MayRead:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: [dynamodb:BatchGetItem], Resource: !GetAtt Table.Arn}]
  MayList:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: [dynamodb:Query], Resource: !Sub "${Table.Arn}/index/*"}]
  MayWrite:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:PutItem, dynamodb:ConditionCheckItem]
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringNotLike": {"dynamodb:LeadingKeys": [key/*, keyring, space/*]}}
  MayDelete:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:DeleteItem]
            Resource: !GetAtt Table.Arn
            Condition: {"ForAllValues:StringNotLike": {"dynamodb:LeadingKeys": [key/*, keyring, space/*]}}
  MayChangeKeys:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: [dynamodb:PutItem, dynamodb:DeleteItem], Resource: !GetAtt Table.Arn}]
  MayCarryFiles: # A presigned URL has the permissions of its signer. Without ListBucket, S3 does not admit that an object is missing.
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Files.Arn}/*"}
          - {Effect: Allow, Action: [s3:ListBucket], Resource: !GetAtt Files.Arn}
  MayDeleteFiles:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: [s3:DeleteObject], Resource: !Sub "${Files.Arn}/*"}]
  MayPost:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [execute-api:ManageConnections]
            Resource: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${SocketApi}/bus/*

  # ---- Alarms

  Alarms:
    Type: AWS::SNS::Topic
    Condition: HasAlarms
    Properties:
      Subscription: [{Protocol: email, Endpoint: !Ref AlarmEmail}]
  Budget: # It covers the account, since a tag can filter costs only a day after somebody has activated it.
    Type: AWS::Budgets::Budget
    Condition: HasBudget
    Properties:
      Budget: {BudgetType: COST, TimeUnit: MONTHLY, BudgetLimit: {Amount: !Ref MonthlyBudget, Unit: USD}}
      NotificationsWithSubscribers:
        - Notification: {NotificationType: ACTUAL, ComparisonOperator: GREATER_THAN, Threshold: 100}
          Subscribers: [{SubscriptionType: EMAIL, Address: !Ref AlarmEmail}]
        - Notification: {NotificationType: FORECASTED, ComparisonOperator: GREATER_THAN, Threshold: 100}
          Subscribers: [{SubscriptionType: EMAIL, Address: !Ref AlarmEmail}]
  EventsLostAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarms
    Properties:
      AlarmDescription: The fan-out gave up on some changes, so their events were not sent.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt FailedBatches.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]
  EventsLateAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarms
    Properties:
      AlarmDescription: Events are more than 30 seconds late.
      Namespace: AWS/Lambda
      MetricName: IteratorAge
      Dimensions: [{Name: FunctionName, Value: !Ref FanoutFunction}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 30000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]
  SweeperAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarms
    Properties:
      AlarmDescription: The sweeper keeps failing, or does not run, so deadlines are not applied.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref SweeperFunction}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 5
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: breaching
      AlarmActions: [!Ref Alarms]
  RequestsFailAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarms
    Properties:
      AlarmDescription: More than one request in twenty gets a 5xx.
      Namespace: AWS/ApiGateway
      MetricName: 5XXError
      Dimensions: [{Name: ApiName, Value: !Ref AWS::StackName}] # SAM names the API after the stack
      Statistic: Average
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.05
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

Outputs:
  Url:
    Description: The bus. With /k/<key> after it, this is the plugin's busUrl.
    Value: !Sub https://${Edge.DomainName}
  Table:
    Description: The table, which outlives the stack.
    Value: !Ref Table
  Files:
    Description: The bucket of the facts' files, which outlives the stack too.
    Value: !Ref Files
  FailedBatches:
    Description: The queue of stream batches that the fan-out gave up on.
    Value: !Ref FailedBatches
