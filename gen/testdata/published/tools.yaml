rename: {ownerSlug: owner, pullNumber: number}
repository: {owner: [identifier.ownerSlug, ownerSlug], name: [identifier.name]}
tools:
