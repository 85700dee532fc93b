# A to-do list: a paged list that cannot end early unnoticed, and a lookup by id.
service: tasks
version: "1"
title: To-do list
owner: toolgate-demo
base_url: http://127.0.0.1:8081/todo
operations:
  - id: list
    tool: tasks_list
    purpose: List tasks in a fixed order, one page at a time. Titles can repeat; only ids are unique.
    method: GET
    path: /tasks
    input_schema:
      type: object
      additionalProperties: false
      properties:
        completed: {type: boolean, description: Only done tasks or only open ones. Leave it out for both.}
        offset: {type: integer, minimum: 0, default: 0}
        limit: {type: integer, minimum: 1, maximum: 20, default: 10}
    result:
      records: /items
      max_records: 20
      fields: [/items/*/id, /items/*/title, /items/*/completed, /total]
      page: {style: offset, argument: offset, limit_argument: limit, next: /next_offset, total: /total}
      error: /message
    examples:
      - {name: pages of two, arguments: {limit: 2}}
      - name: open tasks
        arguments: {completed: false}
        expect_result:
          items: [{id: a, title: Buy milk, completed: false}, {id: c, title: Buy milk, completed: false}]
          total: 2
      - {name: past the end, arguments: {offset: 50}, expect_result: {items: [], total: 3}}
      - {name: limit too high, arguments: {limit: 21}, expect: invalid_argument}

  - id: get
    tool: tasks_get
    purpose: Read one task by its id.
    method: GET
    path: /tasks/{id}
    input_schema:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: string, minLength: 1}
    result:
      lookup: true # an unknown id is an answer, not an error
      fields: [/id, /title, /completed]
      schema:
        type: object
        required: [found, item]
        properties:
          found: {type: boolean}
          item:
            type: [object, "null"]
            required: [id, title, completed]
            properties: {id: {type: string}, title: {type: string}, completed: {type: boolean}}
    examples:
      - {name: known id, arguments: {id: b}, expect_result: {found: true, item: {id: b, title: Book the dentist, completed: true}}}
      - {name: unknown id, arguments: {id: zzz}, expect_result: {found: false, item: null}}
