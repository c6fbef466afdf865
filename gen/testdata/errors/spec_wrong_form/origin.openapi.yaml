openapi: 3.1.0
info: {title: Broken, version: "1"}
paths:
  /a:
    get:
      operationId: GetA
      parameters: {name: a}
      responses: {"204": {description: Done}}
components:
  schemas:
    Label: {required: true}
