openapi: 3.1.0
info: {title: Broken, version: "1"}
paths:
  /a:
    get:
      operationId: GetA
      responses: {"204": {description: Done}}
  /b:
    get:
      operationId: GetA
      responses: {"204": {description: Done}}
  /c:
    get:
      responses: {"204": {description: Done}}
