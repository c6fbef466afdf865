openapi: 3.1.0
info: {title: Broken, version: "1"}
paths:
  /a/{id}:
    get:
      operationId: GetA
      responses: {"204": {description: Done}}
