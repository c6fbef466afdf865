swagger: "2.0"
info: {title: Old, version: "1"}
