overlay: 1.0.0
info: {title: Corrections, version: "1"}
actions:
  - target: $.paths.*[?@.operationId == 'OriginService_ListLabels']
    update:
      parameters: [{name: prefix, in: query, requird: true, schema: {type: string}}]
