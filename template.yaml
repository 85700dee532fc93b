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
    Description: Upstream secrets lie under this prefix in Secrets Manager; no other can be read.
    Default: toolgate/
    AllowedPattern: "[A-Za-z0-9/_+=.@-]+/"
  PublicUrl: {Type: String, Default: "", Description: The base URL behind a custom domain.}
  AllowedOrigins: {Type: String, Default: "", Description: "Browser origins, with commas between."}
  OidcIssuer: {Type: String, Default: "", Description: Also accept this issuer's access tokens.}
  OidcAudience: {Type: String, Default: "", Description: The aud that those tokens must carry.}
  OidcTenantClaim: {Type: String, Default: tenant}
  OidcRolesClaim: {Type: String, Default: roles}
  OidcWriteScope: {Type: String, Default: "tools:write"}
  PerMinute: {Type: Number, Default: 0, MinValue: 0, Description: Quota of a caller who has none of their own; 0 is none.}
  CallRetentionDays: {Type: Number, Default: 90, MinValue: 1, MaxValue: 36500}
  LogRetentionDays: {Type: Number, Default: 90, AllowedValues: [7, 14, 30, 60, 90, 180, 365, 731]}
  ThrottleRate: {Type: Number, Default: 100, MinValue: 1, Description: Requests a second on each route.}
  ThrottleBurst: {Type: Number, Default: 200, MinValue: 1}
  AlarmTopicArn: {Type: String, Default: "", Description: An SNS topic that is told of each alarm.}

Conditions:
  HasAlarmTopic: !Not [!Equals [!Ref AlarmTopicArn, ""]]

Globals:
  Function:
    Runtime: provided.al2023
    Architectures: [arm64]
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
          TOOLGATE_SECRETS_PREFIX: !Ref SecretsPrefix
          TOOLGATE_PUBLIC_URL: !Ref PublicUrl
          TOOLGATE_ALLOWED_ORIGINS: !Ref AllowedOrigins
          TOOLGATE_OIDC_ISSUER: !Ref OidcIssuer
          TOOLGATE_OIDC_AUDIENCE: !Ref OidcAudience
          TOOLGATE_OIDC_TENANT_CLAIM: !Ref OidcTenantClaim
          TOOLGATE_OIDC_ROLES_CLAIM: !Ref OidcRolesClaim
          TOOLGATE_OIDC_WRITE_SCOPE: !Ref OidcWriteScope
          TOOLGATE_PER_MINUTE: !Ref PerMinute
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:Query]
              Resource: !GetAtt CatalogTable.Arn
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt CallsTable.Arn
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt CallsTable.Arn
              Condition:
                ForAllValues:StringLike: {dynamodb:LeadingKeys: ["quota#*"]}
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${SecretsPrefix}*
      Events:
        Mcp:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: /mcp}
        Metadata:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: /.well-known/oauth-protected-resource}
        MetadataOfMcp:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: /.well-known/oauth-protected-resource/mcp}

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
          TOOLGATE_SECRETS_PREFIX: !Ref SecretsPrefix
      Policies:
        - Statement:
            # IAM authorises a transaction by its steps: PutItem, DeleteItem and ConditionCheckItem.
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:Query, dynamodb:BatchWriteItem, dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:ConditionCheckItem]
              Resource: !GetAtt CatalogTable.Arn
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem]
              Resource: !GetAtt CallsTable.Arn
            - Effect: Allow
              Action: [secretsmanager:GetSecretValue]
              Resource: !Sub arn:${AWS::Partition}:secretsmanager:${AWS::Region}:${AWS::AccountId}:secret:${SecretsPrefix}*
      Events:
        Admin:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: ANY, Path: "/admin/{proxy+}"}

  UnpublishFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile}
    Properties:
      CodeUri: .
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
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: pk, AttributeType: S}, {AttributeName: sk, AttributeType: S}]
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  CallsTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Retain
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

  FunctionErrorAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The mcp function did not start, crashed or timed out.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref McpFunction}]
      Statistic: Sum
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
        - {Id: throttles, Expression: "SUM([mcp, reads, writes])"}
        - Id: mcp
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Throttles, Dimensions: [{Name: FunctionName, Value: !Ref McpFunction}]}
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

Outputs:
  Url:
    Description: TOOLGATE_URL; assistants connect to /mcp below it.
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
