openapi: 3.1.0
info: {title: Broken, version: "1"}
components:
  schemas:
    Label:
      properties:
        parent: {$ref: "#/components/schemas/Lable"}
        style: {$ref: "styles.yaml#/Style"}
