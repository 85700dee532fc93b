# The tools that the MCP conformance suite looks for, as an ordinary service.
service: conformance
version: "1"
base_url: http://127.0.0.1:8081
operations:
  - {id: text, tool: test_simple_text, purpose: Return text., method: GET, path: /text}
  - {id: image, tool: test_image_content, purpose: Return an image., method: GET, path: /image}
  - {id: audio, tool: test_audio_content, purpose: Return audio., method: GET, path: /audio}
  - {id: bytes, tool: test_embedded_resource, purpose: Return other bytes., method: GET, path: /bytes}
  - {id: error, tool: test_error_handling, purpose: Fail., method: GET, path: /error}
  - id: header
    tool: test_custom_header
    purpose: Take an argument that is mirrored in a header.
    method: GET
    path: /text
    input_schema:
      type: object
      required: [region]
      additionalProperties: false
      properties:
        region: {type: string, x-mcp-header: Region}
  - id: schema
    tool: json_schema_2020_12_tool
    purpose: Use the keywords of JSON Schema 2020-12.
    method: GET
    path: /text
    input_schema:
      $schema: https://json-schema.org/draft/2020-12/schema
      type: object
      additionalProperties: false
      $defs:
        address: {$anchor: addressDef, type: object, properties: {city: {type: string}}}
      properties:
        address: {$ref: "#/$defs/address"}
        phone: {type: string}
        email: {type: string}
      allOf: [{anyOf: [{required: [phone]}, {required: [email]}]}]
      if: {required: [address]}
      then: {required: [phone]}
      else: {required: [email]}
