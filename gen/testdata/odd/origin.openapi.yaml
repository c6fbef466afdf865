# An API with everything that a spec may spring on the compiler.
openapi: 3.1.0
info: {title: Odd, version: "1"}
paths:
  /trees:
    put:
      operationId: PutTree
      description: Recursion, direct and mutual, in and out.
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Tree"}}}
      responses: &tree
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Tree"}}}
  /things/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}}
    patch:
      operationId: UpdateThing
      description: allOf, readOnly, maps, and one name in the path, the query and the body.
      parameters:
        - {name: name, in: query, schema: {type: string}}
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Thing"}}}
      responses: &thing
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Thing"}}}
    delete:
      operationId: DeleteThing
      description: A DELETE with a body, and a 204.
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [reason], properties: {reason: {type: string}, force: {type: boolean}}}
      responses: &nothing
        "204": {description: Done}
    post:
      operationId: TouchThing
      description: A reply that may have no body.
      responses:
        <<: [*thing, *nothing]
  /things:
    get:
      operationId: ListThings
      description: Lists in a query, and a bare array in the reply.
      parameters:
        - {name: spread, in: query, explode: true, schema: &texts {type: array, items: {type: string}}}
        - {name: joined, in: query, explode: false, schema: *texts}
        - {name: piped, in: query, style: pipeDelimited, explode: false, schema: *texts}
        - {name: ids, in: query, required: true, schema: {type: array, items: &big {type: string, format: int64}}}
        - {name: ratio, in: query, schema: {type: number}}
        - {name: all, in: query, schema: {type: boolean}}
        - {name: depth, in: query, required: true, schema: {type: integer, exclusiveMinimum: 0}}
        - {name: "filter[kind]", in: query, schema: {type: string}}
        - {name: $top, in: query, schema: {type: integer}}
        - {name: page.size, in: query, schema: {type: integer}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Thing"}}}}
    post:
      operationId: AddThings
      description: A body that is a list.
      requestBody:
        content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Thing"}}}}
      responses: *nothing
  /pages:
    get:
      operationId: ListPages
      parameters:
        - {name: pageSize, in: query, schema: {type: integer}}
        - {name: pageToken, in: query, schema: {type: string}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  things: {type: array, items: {$ref: "#/components/schemas/Thing"}}
                  tree: {$ref: "#/components/schemas/Tree"}
                  truncated: {type: boolean}
                  nextPageToken: {type: string}
  /settings:
    put:
      operationId: PutSettings
      description: A body and a reply that are maps.
      requestBody:
        content: &map {application/json: {schema: {type: object, additionalProperties: {type: string}}}}
      responses:
        "200": {description: OK, content: *map}
  /grids/{id}:
    put:
      operationId: PutGrid
      description: Nested lists, and 64-bit integers as strings.
      parameters:
        - {name: id, in: path, required: true, schema: *big}
      requestBody:
        content: &grid {application/json: {schema: {$ref: "#/components/schemas/Grid"}}}
      responses:
        "201": {description: Made, content: *grid}
  /names/{func}/{server}/{a_b}/{aB}:
    post:
      operationId: type
      description: "Go's keywords, and names that are one once exported."
      parameters:
        - {name: func, in: path, required: true, schema: {type: string}}
        - {name: server, in: path, required: true, schema: {type: string}}
        - {name: aB, in: path, required: true, schema: {type: string}}
        - {name: a_b, in: path, required: true, schema: {type: string}}
        - {name: range, in: query, schema: {type: string}}
        - {name: user_id, in: query, schema: {type: string}}
        - {name: userId, in: query, schema: {type: string}}
        - {name: 2fa, in: query, schema: {type: string}}
      requestBody:
        content: &names {application/json: {schema: {$ref: "#/components/schemas/names"}}}
      responses:
        "200": {description: OK, content: *names}
  /same/1: {get: {operationId: get-same, responses: *tree}}
  /same/2: {get: {operationId: get_same, responses: *tree}}
  /same/3: {get: {operationId: typeWithBody, responses: *tree}}
  /same/4: {get: {operationId: Client, responses: *tree}}
  /same/5: {get: {operationId: 3d.render2x, responses: *tree}}
  /hostile:
    post:
      operationId: Hostile
      description: &hostile "- \"Quoted\" `ticked` */ /* \\ %s {{.}} <script>|[a](b) _c_ #1: x\n//go:embed *\n// +build ignore\n\uFEFF\u2028 end"
      requestBody:
        content: &words
          application/json:
            schema:
              type: object
              properties:
                choice: {type: string, description: *hostile, enum: ["\"`*/\\%d|", "plain"]}
                "\"`\\%d": {type: string}
      responses:
        "200": {description: *hostile, content: *words}

  # None of these can be a tool.
  /refused/header:
    get:
      operationId: RefusedHeader
      parameters: [{name: X-Mode, in: header, schema: {type: string}}]
      responses: *nothing
  /refused/deep:
    get:
      operationId: RefusedDeepObject
      parameters: [{name: by, in: query, style: deepObject, explode: true, schema: {type: object}}]
      responses: *nothing
  /refused/name:
    get:
      operationId: RefusedName
      parameters: [{name: "a\"b", in: query, schema: {type: string}}]
      responses: *nothing
  /refused/100%25:
    get: {operationId: RefusedRoute, responses: *nothing}
  /refused/upload:
    post:
      operationId: RefusedUpload
      requestBody: {content: {multipart/form-data: {schema: {type: object}}}}
      responses: *nothing
  /refused/union:
    post:
      operationId: RefusedUnion
      requestBody:
        content: {application/json: {schema: {type: object, properties: {either: {type: [string, integer]}}}}}
      responses: *nothing
  /refused/text:
    get:
      operationId: RefusedText
      responses:
        "200": {description: OK, content: {application/json: {schema: {type: string}}}}
  /refused/redirect:
    get:
      operationId: RefusedRedirect
      responses:
        "302": {description: Elsewhere}
components:
  schemas:
    Tree:
      type: object
      required: [label]
      properties:
        label: {type: string}
        left: {$ref: "#/components/schemas/Tree", description: Beside a reference.}
        children: {type: array, items: {$ref: "#/components/schemas/Tree"}}
        graft: {$ref: "#/components/schemas/Graft"}
    Graft:
      type: object
      properties:
        note: {type: string}
        onto: {allOf: [{$ref: "#/components/schemas/Tree"}], description: Described anew.}
    Base:
      type: object
      required: [id, name]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
    Thing:
      allOf:
        - $ref: "#/components/schemas/Base"
        - type: object
          required: [size]
          properties:
            size: {type: string, format: int64}
            weight: {type: number}
            count: {type: integer, format: uint32}
            done: {type: boolean}
            state: {type: string, enum: [open, closed]}
            nickname: {type: [string, "null"]}
            tags: {type: array, items: {type: string}}
            labels: {type: object, additionalProperties: {type: string}}
            extra: {type: object}
            base: {$ref: "#/components/schemas/Base"}
            anything: {readOnly: true}
            maker: {$ref: "#/components/schemas/Base", readOnly: true}
    Grid:
      type: object
      properties:
        cells: {type: array, items: {type: array, items: {type: string, format: int64}}}
        cubes: {type: array, items: {type: array, items: {type: array, items: {$ref: "#/components/schemas/Base"}}}}
        maps: {type: array, items: {type: object, additionalProperties: true}}
    names:
      type: object
      properties:
        type: {type: string}
        go: {type: string}
        read: {type: string}
        encode: {type: string}
        Decode: {type: string}
        repo_url: {type: string}
        repoUrl: {type: string}
        repoURL: {type: string}
        "@type": {type: string}
        größe: {type: string}
        名前: {type: string}
        a.b: {type: string}
        hooks: {type: object, properties: {x-y: {type: string}, xY: {type: string}, "@id": {type: string}}}
