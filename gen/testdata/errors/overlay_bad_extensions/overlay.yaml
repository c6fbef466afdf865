overlay: 1.0.0
info: {title: Corrections, version: "1"}
actions:
  - target: $.paths.*[?@.operationId == 'OriginService_ListLabels']
    update: {x-origin-points: "5"}
  - target: $.paths.*[?@.operationId == 'OriginService_CreateLabel']
    update: {x-origin-revision: sha}
