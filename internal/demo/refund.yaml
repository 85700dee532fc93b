# A write that a company can allow: small refunds run, larger ones wait for a supervisor, and the
# largest are for finance alone.
service: refund
version: "1"
title: Refunds
owner: toolgate-demo
base_url: http://127.0.0.1:8081/support
auth: {type: bearer, secret: cases_token}
inject:
  - {from: tenant, in: header, name: X-Tenant-Id}
  - {from: user, in: header, name: X-User-Id}
operations:
  - id: create
    tool: refund_create
    purpose: Pay money back to the customer of a support case.
    method: POST
    path: /refunds
    roles: [agent, finance]
    audit: [case_id, amount]
    input_schema:
      type: object
      required: [case_id, amount]
      additionalProperties: false
      properties:
        case_id: {type: string, minLength: 1, maxLength: 40}
        amount: {type: number, exclusiveMinimum: 0, multipleOf: 0.01}
        note: {type: string, maxLength: 500, description: What the customer reads on their statement.}
    rules:
      - {argument: amount, schema: {maximum: 1000}, except_roles: [finance], message: "Refunds over 1,000 are for finance."}
    approval:
      roles: [supervisor]
      unless:
        - {argument: amount, schema: {maximum: 100}}
    result:
      fields: [/refund_id, /case_id, /amount]
      error: /message
