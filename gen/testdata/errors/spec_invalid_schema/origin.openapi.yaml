openapi: 3.1.0
info: {title: Broken, version: "1"}
paths:
  /label:
    get:
      operationId: GetLabel
      responses: {"200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Label"}}}}}
components:
  schemas:
    Label:
      properties:
        style: {$ref: "#/components/schemas/Style"}
    Style: {type: text}
