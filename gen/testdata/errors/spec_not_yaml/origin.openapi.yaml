openapi: 3.1.0
info: {title: Broken, version: "1"}
paths:
  /a:
    get: [
