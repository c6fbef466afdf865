openapi: 3.1.0
info: {title: Broken, version: "1"}
paths: {}
components:
  schemas:
    Label:
      properties:
        style: {$ref: "#/components/schemas/Style"}
    Style: {type: text}
