# Support cases of several tenants. The gateway says who is asking, and the model sees only the
# fields that it asks for: never the customer's name or the supervisor's note.
service: case
version: "1"
title: Support cases
owner: toolgate-demo
base_url: http://127.0.0.1:8081/support
auth: {type: bearer, secret: cases_token}
inject:
  - {from: tenant, in: header, name: X-Tenant-Id}
  - {from: user, in: header, name: X-User-Id}
operations:
  - id: lookup_context
    tool: case_lookup_context
    purpose: Read the task type, region or purchase time of one case.
    method: GET
    path: /cases/{case_id}
    roles: [agent, supervisor]
    timeout_ms: 2000
    audit: [case_id] # so that `toolgate calls --subject C-1` says who read it
    input_schema:
      type: object
      required: [case_id, fields]
      additionalProperties: false
      properties:
        case_id: {type: string, minLength: 1}
        fields: {type: array, minItems: 1, maxItems: 3, items: {enum: [task_type, region, purchased_at]}}
    params:
      fields: {in: none}
    result:
      records: ""
      max_records: 1
      fields: [/case_id, /record_version, /task_type, /region, /purchased_at]
      select: fields
    examples:
      - name: own case
        as: &agent {user: u1, tenant: t1, roles: [agent]}
        arguments: {case_id: C-1, fields: [region]}
        expect_result: {case_id: C-1, record_version: v7, region: CN}
      - {name: other tenant, as: *agent, arguments: {case_id: C-2, fields: [region]}, expect: not_available}
      - {name: the note, as: *agent, arguments: {case_id: C-1, fields: [supervisor_note]}, expect: invalid_argument}
      - {name: two records for one, as: *agent, arguments: {case_id: C-TWICE, fields: [region]}, expect: contract_violation}
