# A small API in the style of Origin's, for the manifests in ../errors.
openapi: 3.1.0
info: {title: Small, version: "1"}
paths:
  /repos/{ownerSlug}/{repoName}/labels:
    parameters: &repository
      - {name: ownerSlug, in: path, required: true, schema: {type: string}}
      - {name: repoName, in: path, required: true, schema: {type: string}}
    get:
      operationId: OriginService_ListLabels
      x-origin-scopes: {tokenTypes: [user, installation], scopes: ["labels:read"]}
      parameters:
        - {name: state, in: query, schema: {type: string, enum: [active, archived]}}
        - {name: pageSize, in: query, schema: {type: integer, format: int32}}
        - {name: pageToken, in: query, schema: {type: string}}
      responses: &labels
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Labels"}}}
    post:
      operationId: OriginService_CreateLabel
      x-origin-scopes: {tokenTypes: [user, installation], scopes: ["labels:write"]}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties:
                title: {type: string}
                state: {type: string, enum: [draft, active]}
                weight: {type: integer}
                tags: {type: array, items: {type: string}}
                style: {$ref: "#/components/schemas/Style"}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Label"}}}
    delete:
      operationId: OriginService_DeleteLabels
      x-origin-scopes: {tokenTypes: [user], scopes: ["labels:write"]}
      responses:
        "204": {description: Done}
  /repos/{ownerSlug}/{repoName}/labels:search:
    parameters: *repository
    post:
      operationId: OriginService_SearchLabels
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {repoName: {type: string}, weight: {type: string}}}
      responses: *labels
  /repos/{ownerSlug}/{repoName}/archive:
    parameters: *repository
    get:
      operationId: OriginService_GetArchive
      responses:
        "200":
          description: OK
          content: {application/gzip: {schema: {type: string, format: binary}}}
  /app:
    get:
      operationId: OriginService_GetApp
      x-origin-scopes: {tokenTypes: [app], scopes: ["app:read"]}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema: {type: object, properties: {id: {type: integer}, warning: {type: string}}}
components:
  schemas:
    Labels:
      type: object
      properties:
        labels: {type: array, items: {$ref: "#/components/schemas/Label"}}
        nextPageToken: {type: string}
    Label:
      type: object
      properties:
        id: {type: string}
        title: {type: string}
        weight: {type: integer}
        style: {$ref: "#/components/schemas/Style"}
        parent: {$ref: "#/components/schemas/Label"}
        extra: {type: object, additionalProperties: true}
    Style:
      type: object
      required: [color]
      properties:
        color: {type: string}
        bold: {type: boolean}
