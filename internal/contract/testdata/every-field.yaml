# This sets every field of the document's types. It is well-formed, but its rules make no sense
# together, so lint would refuse it.
service: cases
version: "1.10"
title: Cases <漢>
owner: support
base_url: https://cases.example.com/v1
auth:
  type: oauth2
  name: X-Key
  token_url: https://login.example.com/token
  client_id: gateway
  secret: cases_secret
  scopes: [read]
inject:
  - {from: tenant, in: header, name: X-Tenant}
operations:
  - id: find
    tool: cases_find
    purpose: Find cases.
    method: POST
    path: /cases/{id}
    effect: read_only
    roles: [agent]
    timeout_ms: 500
    audit: [id]
    inject:
      - {value: {z: 1.50, a: true}, in: body, name: options}
    body_type: application/json
    input_schema: {type: object, properties: {zones: {}, id: {}}}
    params:
      zones: {in: query, name: zone, style: form, explode: false}
      id: {slash: true}
    result:
      fields: [/items/*/id]
      select: zones
      records: ""
      max_records: 10
      max_bytes: 1000
      schema: {type: object}
      lookup: true
      error: ""
      fresh: {at: /at, max_age_s: 60}
      page: {style: cursor, argument: id, limit_argument: zones, next: /n, total: /t, more: /m, last: ""}
    examples:
      - name: one
        as: {user: u1, tenant: t1, roles: [agent], claims: {desk: 7}}
        arguments: {id: C-1}
        expect: ok
        expect_result: {found: false}
