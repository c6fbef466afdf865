rename: {ownerSlog: owner, repoName: the name}
aliases: {kind: stat}
repository: {owner: [ownerSlug], name: [repo_name]}
params:
  - pagesize: {max: 100}
safe: [SearchLabel]
barred: {GetAp: it is private}
tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
