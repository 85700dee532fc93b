AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Toolgate, an MCP gateway for reviewed HTTP services.

Parameters:
  AdminTokenSha256:
    Type: String
    Description: The hash that `toolgate admin-token` prints, not the token.
    AllowedPattern: "[0-9a-fA-F]{64}"
    NoEcho: true
  SecretsPrefix:
    Type: String
    Description: Upstream secrets and the signing keys lie under this prefix in Secrets Manager; no other can be read.
    Default: toolgate/
    AllowedPattern: "[A-Za-z0-9/_+=.@-]+/"
  SecretsDir:
    Type: String
    Description: A folder in the functions' own file system, with one file a secret. It is searched first.
    Default: ""
  SecretsKmsKeyArn:
    Type: String
    Description: The ARN of your own KMS key, if those secrets are encrypted with one. An alias does not work.
    Default: ""
    AllowedPattern: "(arn:[a-z-]+:kms:[a-z0-9-]+:[0-9]{12}:key/[a-z0-9-]+)?"
  AssumableRoleArns:
    Type: String
    Description: The roles that a service's `aws` credential may name, with commas between and no spaces or wildcards.
    Default: ""
    AllowedPattern: "(arn:[a-z-]+:iam::[0-9]{12}:role/[\\w/+=.@-]+(,arn:[a-z-]+:iam::[0-9]{12}:role/[\\w/+=.@-]+)*)?"
  Architecture:
    Type: String
    Description: For x86_64, the functions must have been built with LAMBDA_ARCH=x86_64.
    Default: arm64
    AllowedValues: [arm64, x86_64]
  PublicUrl: {Type: String, Default: "", Description: The base URL behind a custom domain.}
  AllowedOrigins: {Type: String, Default: "", Description: "Browser origins, with commas between."}
  OidcIssuer: {Type: String, Default: "", Description: Also accept this issuer's access tokens.}
  OidcAudience: {Type: String, Default: "", Description: The aud that those tokens must carry.}
  OidcTenantClaim: {Type: String, Default: tenant}
  OidcRolesClaim: {Type: String, Default: roles}
  OidcWriteScope: {Type: String, Default: "tools:write"}
  ConsoleClientId: {Type: String, Default: "", Description: "The console's own client at OidcIssuer."}
  ConsoleClientSecret:
    Type: String
    Description: The name of that client's secret under SecretsPrefix, not its value. Leave it empty for a public client.
    Default: ""
  ConsoleAdminRole: {Type: String, Default: "", Description: Those who sign in to the console with this role are admins.}
  TwoPerson:
    Type: String
    Description: With true, the admin who stores a version cannot publish it.
    Default: "false"
    AllowedValues: ["true", "false"]
  ApprovalWebhook:
    Type: String
    Description: The name of a secret under SecretsPrefix that holds the URL which is told of each held call.
    Default: ""
  PerMinute: {Type: Number, Default: 0, MinValue: 0, Description: Quota of a caller who has none of their own; 0 is none.}
  CallRetentionDays: {Type: Number, Default: 90, MinValue: 1, MaxValue: 36500}
  LogRetentionDays: {Type: Number, Default: 90, AllowedValues: [7, 14, 30, 60, 90, 180, 365, 731]}
  ThrottleRate: {Type: Number, Default: 100, MinValue: 1, Description: Requests a second on each route.}
  ThrottleBurst: {Type: Number, Default: 200, MinValue: 1}
  UnpublishConcurrency:
    Type: Number
    Description: Instances kept for unpublishing, so that calls cannot use them up; 0 keeps none.
    Default: 0
    MinValue: 0
  AlarmTopicArn: {Type: String, Default: "", Description: An SNS topic that is told of each alarm.}

Conditions:
  HasAlarmTopic: !Not [!Equals [!Ref AlarmTopicArn, ""]]
  HasAssumableRoles: !Not [!Equals [!Ref AssumableRoleArns, ""]]
  HasSecretsKey: !Not [!Equals [!Ref SecretsKmsKeyArn, ""]]
  ReservesUnpublish: !Not [!Equals [!Ref UnpublishConcurrency, "0"]]

Globals:
  Function:
    Runtime: provided.al2023
    Architectures: [!Ref Architecture]
    Handler: bootstrap
    MemorySize: 256
    Timeout: 29 # API Gateway cuts off at 30
    Environment:
      Variables:
        TOOLGATE_CATALOG_TABLE: !Ref CatalogTable
        AWS_ENDPOINT_URL_DYNAMODB: "" # for `sam local`, which passes on only what is declared

Resources:
  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      # Each function checks its own tokens. With no Auth at all, `sam deploy --guided` would ask about
      # every route, and stop at its default answer.
      Auth: {EnableIamAuthorizer: false}
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref ThrottleRate
        ThrottlingBurstLimit: !Ref ThrottleBurst
      AccessLogSettings:
        DestinationArn: !GetAtt AccessLogs.Arn
        Format: >-
          {"request_id":"$context.requestId","time":"$context.requestTime","ip":"$context.identity.sourceIp","route":"$context.routeKey","status":"$context.status","latency_ms":"$context.responseLatency"}

  McpFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: .
      LoggingConfig: {LogGroup: !Ref McpLogs}
      Environment:
        Variables:
          TOOLGATE_CALLS_TABLE: !Ref CallsTable
          TOOLGATE_CALL_RETENTION_DAYS: !Ref CallRetentionDays
          TOOLGATE_SECRETS: "" # for `sam local`
          TOOLGATE_SECRETS_DIR: !Ref SecretsDir
          TOOLGATE_SECRETS_PREFIX: !Ref SecretsPrefix
          TOOLGATE_PUBLIC_URL: !Ref PublicUrl
          TOOLGATE_ALLOWED_ORIGINS: !Ref AllowedOrigins
          TOOLGATE_OIDC_ISSUER: !Ref OidcIssuer
          TOOLGATE_OIDC_AUDIENCE: !Ref OidcAudience
          TOOLGATE_OIDC_TENANT_CLAIM: !Ref OidcTenantClaim
          TOOLGATE_OIDC_ROLES_CLAIM: !Ref OidcRolesClaim
          TOOLGATE_OIDC_WRITE_SCOPE: !Ref OidcWriteScope
          TOOLGATE_PER_MINUTE: !Ref PerMinute
          TOOLGATE_APPROVAL_WEBHOOK: !Ref ApprovalWebhook
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt CatalogTable.Arn
            # A call uses an approval up by deleting its grant, which only the admin function can write.
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt CatalogTable.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: ["grant#*"]}
            # These lead from a repeated call to its approval, and hold no argument.
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt CallsTable.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: ["approval#*"]}
            # A put could otherwise return the record that it replaces, or that fails its condition.
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt CallsTable.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: ["call#*", approval, "approval#*", "held#*"]}
                StringEqualsIfExists: {dynamodb:ReturnValues: NONE}
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt CallsTable.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: ["quota#*"]}
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${SecretsPrefix}*
            - !If
              - HasSecretsKey
              - Effect: Allow
                Action: [kms:Decrypt]
                Resource: !Ref SecretsKmsKeyArn
                Condition:
                  StringEquals:
                    kms:ViaService: !Sub secretsmanager.${AWS::Region}.amazonaws.com
              - !Ref AWS::NoValue
            - !If
              - HasAssumableRoles
              - Effect: Allow
                Action: [sts:AssumeRole]
                Resource: !Split [",", !Ref AssumableRoleArns]
              - !Ref AWS::NoValue
      Events:
        Mcp:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: /mcp}
        Toolset:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: "/mcp/{toolset}"}
        Metadata:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: /.well-known/oauth-protected-resource}
        MetadataOfMcp:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: /.well-known/oauth-protected-resource/mcp}
        MetadataOfToolset:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: "/.well-known/oauth-protected-resource/mcp/{toolset}"}
        PublicKeys:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: GET, Path: /.well-known/jwks.json}

  AdminFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: .
      MemorySize: 1024 # for the CPU that comes with it: a large document compiles 2,000 schemas
      LoggingConfig: {LogGroup: !Ref AdminLogs}
      Environment:
        Variables:
          TOOLGATE_ADMIN_TOKEN_SHA256: !Ref AdminTokenSha256
          TOOLGATE_CALLS_TABLE: !Ref CallsTable
          TOOLGATE_CALL_RETENTION_DAYS: !Ref CallRetentionDays
          TOOLGATE_SECRETS: "" # for `sam local`
          TOOLGATE_SECRETS_DIR: !Ref SecretsDir
          TOOLGATE_SECRETS_PREFIX: !Ref SecretsPrefix
          TOOLGATE_PUBLIC_URL: !Ref PublicUrl
          TOOLGATE_OIDC_ISSUER: !Ref OidcIssuer
          TOOLGATE_OIDC_AUDIENCE: !Ref OidcAudience
          TOOLGATE_OIDC_TENANT_CLAIM: !Ref OidcTenantClaim
          TOOLGATE_OIDC_ROLES_CLAIM: !Ref OidcRolesClaim
          TOOLGATE_CONSOLE_CLIENT_ID: !Ref ConsoleClientId
          TOOLGATE_CONSOLE_CLIENT_SECRET: !Ref ConsoleClientSecret
          TOOLGATE_CONSOLE_ADMIN_ROLE: !Ref ConsoleAdminRole
          TOOLGATE_TWO_PERSON: !Ref TwoPerson
      Policies:
        - Statement:
            # IAM authorises a transaction by its steps: PutItem, DeleteItem and ConditionCheckItem.
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt CatalogTable.Arn
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt CatalogTable.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: [host, key, tool, toolset, version, loose, "grant#*", "outline#*", "contract#*"]}
            # A batch can delete as well as put, so it reaches only the versions' content and the index of names.
            - Effect: Allow
              Action: [dynamodb:BatchWriteItem]
              Resource: !GetAtt CatalogTable.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: ["outline#*", "contract#*", service_name]}
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt CallsTable.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt CallsTable.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: ["call#*"]}
            # The console's sessions and sign-in links.
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt CallsTable.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: ["console#*"]}
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${SecretsPrefix}*
            - !If
              - HasSecretsKey
              - Effect: Allow
                Action: [kms:Decrypt]
                Resource: !Ref SecretsKmsKeyArn
                Condition:
                  StringEquals:
                    kms:ViaService: !Sub secretsmanager.${AWS::Region}.amazonaws.com
              - !Ref AWS::NoValue
            - !If
              - HasAssumableRoles
              - Effect: Allow
                Action: [sts:AssumeRole]
                Resource: !Split [",", !Ref AssumableRoleArns]
              - !Ref AWS::NoValue
      Events:
        Admin:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: "/admin/{proxy+}"}
        Console:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: /console}
        ConsolePages:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: "/console/{proxy+}"}

  UnpublishFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: .
      ReservedConcurrentExecutions: !If [ReservesUnpublish, !Ref UnpublishConcurrency, !Ref AWS::NoValue]
      LoggingConfig: {LogGroup: !Ref UnpublishLogs}
      Environment:
        Variables:
          TOOLGATE_ADMIN_TOKEN_SHA256: !Ref AdminTokenSha256
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt CatalogTable.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt CatalogTable.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: [version, revision, event]}
      Events:
        Unpublish:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: "/admin/versions/{service}/{version}/unpublish"}

  CatalogTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  CallsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}

  AccessLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  McpLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  AdminLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  UnpublishLogs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: !Ref LogRetentionDays}

  GatewayFaultAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The gateway itself failed a request. Search the mcp log for code internal.
      Namespace: Toolgate
      MetricName: Calls
      Dimensions: [{Name: function, Value: !Ref McpFunction}, {Name: code, Value: internal}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

  ContractViolationAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upstream broke its approved contract. Run `toolgate calls --code contract_violation`.
      Namespace: Toolgate
      MetricName: Calls
      Dimensions: [{Name: function, Value: !Ref McpFunction}, {Name: code, Value: contract_violation}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

  RequestFaultAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A function answered 500, after a panic, an oversize reply or a failed admin request. Search its log for ERROR.
      Metrics:
        - {Id: faults, Expression: "SUM([mcp, admin, unpublish])"}
        - Id: mcp
          ReturnData: false
          MetricStat:
            Metric: {Namespace: Toolgate, MetricName: Faults, Dimensions: [{Name: function, Value: !Ref McpFunction}]}
            Stat: Sum
            Period: 300
        - Id: admin
          ReturnData: false
          MetricStat:
            Metric: {Namespace: Toolgate, MetricName: Faults, Dimensions: [{Name: function, Value: !Ref AdminFunction}]}
            Stat: Sum
            Period: 300
        - Id: unpublish
          ReturnData: false
          MetricStat:
            Metric: {Namespace: Toolgate, MetricName: Faults, Dimensions: [{Name: function, Value: !Ref UnpublishFunction}]}
            Stat: Sum
            Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

  FunctionErrorAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A function did not start, crashed, timed out or ran out of memory.
      Metrics:
        - {Id: errors, Expression: "SUM([mcp, admin, unpublish])"}
        - Id: mcp
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref McpFunction}]}
            Stat: Sum
            Period: 300
        - Id: admin
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref AdminFunction}]}
            Stat: Sum
            Period: 300
        - Id: unpublish
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref UnpublishFunction}]}
            Stat: Sum
            Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

  ThrottleAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Lambda or DynamoDB is turning the gateway's requests away.
      Metrics:
        - {Id: throttles, Expression: "SUM([mcp, admin, unpublish, reads, writes])"}
        - Id: mcp
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref McpFunction}]}
            Stat: Sum
            Period: 300
        - Id: admin
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref AdminFunction}]}
            Stat: Sum
            Period: 300
        - Id: unpublish
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref UnpublishFunction}]}
            Stat: Sum
            Period: 300
        - Id: reads
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/DynamoDB, MetricName: ReadThrottleEvents, Dimensions: [{Name: TableName, Value: !Ref CatalogTable}]}
            Stat: Sum
            Period: 300
        - Id: writes
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/DynamoDB, MetricName: WriteThrottleEvents, Dimensions: [{Name: TableName, Value: !Ref CallsTable}]}
            Stat: Sum
            Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

  # An HTTP API has no metric for its throttle. No function answers 429, so each one in the log is that.
  ApiThrottleFilter:
    Type: AWS::Logs::MetricFilter
    Properties:
      LogGroupName: !Ref AccessLogs
      FilterPattern: '{ $.status = "429" }'
      MetricTransformations:
        - MetricNamespace: !Sub Toolgate/${AWS::StackName}
          MetricName: ApiThrottles
          MetricValue: "1"

  ApiThrottleAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API is answering 429, because a route is over ThrottleRate. The access log says which.
      Namespace: !Sub Toolgate/${AWS::StackName}
      MetricName: ApiThrottles
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

Outputs:
  Url:
    Description: TOOLGATE_URL; assistants connect to /mcp below it.
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
  McpRoleArn:
    Description: The mcp function's role, for the trust policy of each role in AssumableRoleArns.
    Value: !GetAtt McpFunctionRole.Arn
  AdminRoleArn:
    Description: The admin function's role, which those policies must name too if trials are to work.
    Value: !GetAtt AdminFunctionRole.Arn
